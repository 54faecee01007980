-- What each route must be able to run. It prints what the tests compare.
require("tickwood.testing") -- A submodule may come first.
local bt = require("tickwood")

local walk = bt.Coroutine("walk", function()
  bt.Sleep(2)
end)
local tree = bt.Sequencer("guard"):Add(bt.Check("hp // 2 > 10"), walk)
local agent = tree:Spawn(nil, { blackboard = { hp = 50 } })
agent:Trace(true)
print(agent:Tick(), agent:Tick(), agent:Tick())
assert(agent:Explain():find("walk"))

local _, message = pcall(function()
  bt.Check("hp != 3")
end)
assert(message:find("script.lua:15: ", 1, true), message)

local dumped, text = pcall(bt.Dump, bt.Wait(1))
local parsed, result = pcall(bt.Parse, dumped and text or "{}")
print(parsed and "with JSON" or result)
