// For emcc's --pre-js: gives the program the environment of the Node that runs it.
/* global Module, ENV */
Module.preRun = [() => Object.assign(ENV, process.env)];
