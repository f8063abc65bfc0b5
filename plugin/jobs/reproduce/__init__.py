"""The experiments of Doi (2010) and of Asplund and Fedus (2015)."""
