"""One module for each product. The registry picks up every `Product` that a module defines."""
