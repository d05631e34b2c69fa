"""Makes dependencies between the folders of a package point one way."""

def layers(name, folders, also):
    """Defines `above_FOLDER`, the visibility of each folder's targets.

    Args:
      name: A package group of those who may use every folder.
      folders: From the lowest up. One may use those before it. An entry may be a list of folders,
        which do not see each other.
      also: Who is in that group besides this package.
    """
    here = "//" + native.package_name()
    native.package_group(name = name, packages = [here] + also)
    prefix = here if here == "//" else here + "/"
    levels = [level if type(level) == "list" else [level] for level in folders]
    for i, level in enumerate(levels):
        higher = [folder for above in levels[i + 1:] for folder in above]
        for folder in level:
            native.package_group(
                name = "above_" + folder,
                includes = [":" + name],
                packages = ["%s%s/..." % (prefix, user) for user in [folder] + higher],
            )
