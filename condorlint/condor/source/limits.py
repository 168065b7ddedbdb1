"""The limits past which a file is refused, and below which time grows in step with its size."""

MAX_CHARACTERS = 4_000_000  # in a file, and in a value
MAX_LINES = 200_000
MAX_MACRO_NESTING = 20  # references inside references
MAX_EXPANSION_DEPTH = 100  # macros that lead to macros
MAX_STATEMENTS_READ = 500_000  # in one reading, with every include and template
MAX_CHARACTERS_READ = 50_000_000  # all the text that one reading may produce

# HTCondor's own limits.
MAX_IF_DEPTH = 63
MAX_INCLUDE_DEPTH = 20
