"""Installs an environment of tools/env from a repository rule."""

def install(ctx, name):
    """Returns the environment's prefix, and reruns the rule when its pins change."""
    ctx.watch(ctx.workspace_root.get_child("tools/env/%s.txt" % name))
    result = ctx.execute([ctx.workspace_root.get_child("tools/env/install.sh"), name])
    if result.return_code:
        fail(result.stderr)
    return result.stdout.strip()
