# Keeps formatters off these files, which dotclaude compares with the text that passed its gates.
default: false
