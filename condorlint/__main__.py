import sys

from condorlint.cli import main

sys.exit(main())
