name: shop
runtime: python
options:
  # Without this, Pulumi does not see CI's revision, and replaces the task definition after each deployment.
  refresh: always
