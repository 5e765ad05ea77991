thcm_unittest(Meaning cases.py)
thcm_unittest(Native native.py)
