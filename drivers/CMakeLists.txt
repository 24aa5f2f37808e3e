# Plain C over include/ alone. The program that uses them supplies the host API.
add_library(rc1000_drivers STATIC
  gpu/gpu_driver.c
  rc1000/card.c
  rc1000/fpga_driver.c
  rc1000/shell.c)
rc1000_own_code(rc1000_drivers drivers)
