name: shop
runtime: python
# Set these to your own before `pulumi up`.
config:
  vpcId: vpc-00000000
  loadBalancerArn: arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/app/shop/0000000000000000
  roleArn: arn:aws:iam::123456789012:role/ecs-load-balancing
