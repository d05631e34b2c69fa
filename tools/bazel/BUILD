exports_files(["environment.BUILD.tpl"])
