# A game that has no Lua of its own, and takes the system's.
cmake_minimum_required(VERSION 3.18)
project(game C)

find_package(tickwood 0.1 REQUIRED)

add_executable(plain plain.c)
target_link_libraries(plain tickwood::tickwood)
add_executable(host host.c)
target_link_libraries(host tickwood::lua)
