thcm_unittest(Python cases.py)
thcm_unittest(PythonOracle oracle.py)
thcm_unittest(PythonRules rules.py)
