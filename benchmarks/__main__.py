from itertools import chain

from benchmarks import engine, keystrokes, questions, scores, serving, startup
from benchmarks.table import print_table

print_table(chain(engine.rows(), questions.rows(), serving.rows(), startup.rows()))
print()
keystrokes.print_keystroke_times()
print()
scores.print_scores()
