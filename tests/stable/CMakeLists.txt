thcm_unittest(Stable cases.py)
