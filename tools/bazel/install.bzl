"""Runs the installers of tools/env from a repository rule."""

def run_recipe(ctx, command, inputs = []):
    """Runs a script of tools/env, and reruns the rule when that or one of its inputs changes.

    Args:
      ctx: Of the repository rule.
      command: The script's path under tools/env, and its arguments.
      inputs: Other paths under tools/env.

    Returns:
      What it prints.
    """
    folder = ctx.workspace_root.get_child("tools/env")
    for file in command[:1] + inputs:
        ctx.watch(folder.get_child(file))
    result = ctx.execute([folder.get_child(command[0])] + command[1:], timeout = 3600)
    if result.return_code:
        fail(result.stderr)
    return result.stdout.strip()

def install(ctx, name):
    """Returns the environment's prefix, and reruns the rule when its pins change."""
    return run_recipe(ctx, ["install.sh", name], [name + ".txt"])
