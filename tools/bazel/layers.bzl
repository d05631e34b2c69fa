"""Makes dependencies between the folders of a package point one way."""

def layers(name, folders, also):
    """Defines `above_FOLDER`, the visibility of each folder's targets.

    Args:
      name: A package group of those who may use every folder.
      folders: From the lowest up. One may use those before it.
      also: Who is in that group besides this package.
    """
    here = "//" + native.package_name()
    native.package_group(name = name, packages = [here] + also)
    for i, folder in enumerate(folders):
        native.package_group(
            name = "above_" + folder,
            includes = [":" + name],
            packages = [here + "/" + higher for higher in folders[i + 1:]],
        )
