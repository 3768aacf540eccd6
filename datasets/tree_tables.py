"""The small tables on which the textbooks grow their trees by hand."""

from .builtin import Builtin
from .table import Message

# Li Hang, Statistical Learning Methods, table 5.1.
LOAN = """
age     has_job  owns_house  credit     approved
young   no       no          fair       no
young   no       no          good       no
young   yes      no          good       yes
young   yes      yes         fair       yes
young   no       no          fair       no
middle  no       no          fair       no
middle  no       no          good       no
middle  yes      yes         good       yes
middle  no       yes         excellent  yes
middle  no       yes         excellent  yes
old     no       yes         excellent  yes
old     no       yes         good       yes
old     yes      no          good       yes
old     yes      no          excellent  yes
old     no       no          fair       no
"""

# Zhou Zhihua, Machine Learning (2016), table 4.1.
WATERMELON = """
color  root            sound    texture          umbilicus        surface  ripe
green  curly           muffled  clear            hollow           hard     yes
dark   curly           dull     clear            hollow           hard     yes
dark   curly           muffled  clear            hollow           hard     yes
green  curly           dull     clear            hollow           hard     yes
light  curly           muffled  clear            hollow           hard     yes
green  slightly_curly  muffled  clear            slightly_hollow  soft     yes
dark   slightly_curly  muffled  slightly_blurry  slightly_hollow  soft     yes
dark   slightly_curly  muffled  clear            slightly_hollow  hard     yes
dark   slightly_curly  dull     slightly_blurry  slightly_hollow  hard     no
green  straight        crisp    clear            flat             soft     no
light  straight        crisp    blurry           flat             hard     no
light  curly           muffled  blurry           flat             soft     no
green  slightly_curly  muffled  slightly_blurry  hollow           hard     no
light  slightly_curly  dull     slightly_blurry  hollow           hard     no
dark   slightly_curly  muffled  clear            slightly_hollow  soft     no
light  curly           muffled  blurry           flat             hard     no
green  curly           dull     slightly_blurry  slightly_hollow  hard     no
"""

# Quinlan, Induction of Decision Trees (1986).
PLAY_TENNIS = """
outlook   temperature  humidity  windy  play
sunny     hot          high      false  no
sunny     hot          high      true   no
overcast  hot          high      false  yes
rainy     mild         high      false  yes
rainy     cool         normal    false  yes
rainy     cool         normal    true   no
overcast  cool         normal    true   yes
sunny     mild         high      false  no
sunny     cool         normal    false  yes
rainy     mild         normal    false  yes
sunny     mild         normal    true   yes
overcast  mild         high      true   yes
overcast  hot          normal    false  yes
rainy     mild         high      true   no
"""


def _cells(text: str) -> list[list[str]]:
    return [line.split() for line in text.strip().splitlines()]


def _table(title: Message, cells: list[list[str]]) -> Builtin:
    header, *rows = [[cell.replace("_", " ") for cell in line] for line in cells]
    return Builtin.from_rows(title, header, rows)


TREE_TABLES = {
    "loan": _table(Message("Loan applications (Li Hang)"), _cells(LOAN)),
    "loan_with_id": _table(
        Message("Loan applications with a row id"),
        [[f"#{number}" if number else "id", *line] for number, line in enumerate(_cells(LOAN))],
    ),
    "watermelon": _table(Message("Watermelons 2.0 (Zhou Zhihua)"), _cells(WATERMELON)),
    # The book's pruning example settles its ties as this order of columns does.
    "watermelon_pruning": _table(
        Message("Watermelons 2.0, umbilicus first"), [[line[4], *line[:4], *line[5:]] for line in _cells(WATERMELON)]
    ),
    "play_tennis": _table(Message("Play tennis (Quinlan)"), _cells(PLAY_TENNIS)),
}
