version: 1
flux: [clusters/home]
vars:
  SECRET_HOST: private
