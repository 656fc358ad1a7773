description: Names what makes Pulumi replace an ECS task definition on every run, and the fix.
version: 0.5.0
runtime:
  name: python
  options:
    # Without this, a uv.lock in any parent folder changes the installer.
    toolchain: pip
    virtualenv: venv
