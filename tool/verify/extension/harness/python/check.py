import sys

from thcm_verify.main import main

sys.exit(main())
