exports_files(["valgrind.txt"])
