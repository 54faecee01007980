-- Prints what a second debugger on the same port is told.
local bt, debugger = require("tickwood"), require("tickwood.debugger")

local first = debugger.Serve(bt.World())
print(pcall(debugger.Serve, bt.World(), { port = tonumber(first.url:match(":(%d+)/")) }))
first:Close()
