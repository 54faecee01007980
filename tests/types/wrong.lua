-- A user's mistakes, each of which an editor must flag.
local bt = require("tickwood")
local debugger = require("tickwood.debugger")
local testing = require("tickwood.testing")

local node, world = bt.Selector(), bt.World()
local agent = node:Spawn()

bt.Selecter() -- flagged: undefined-field
bt.Selector.Craete() -- flagged: undefined-field
node:Ad(node) -- flagged: undefined-field
bt.Wait:Create(1):When("hp"):Whlie("hp") -- flagged: undefined-field
agent:Tik() -- flagged: undefined-field
print(agent.blackbaord) -- flagged: undefined-field
world:Spawn(node):Destory() -- flagged: undefined-field
bt.Load("guard.json"):Spwan() -- flagged: undefined-field
bt.Self():Randon() -- flagged: undefined-field
testing.Start(node):AssertRun("walk") -- flagged: undefined-field
debugger.Serve(world):Pol() -- flagged: undefined-field
bt.Define("Mine", {
  tick = function(running)
    return running:Tik(1) -- flagged: undefined-field
  end,
})

bt.Wait() -- flagged: missing-parameter
bt.Wait(true) -- flagged: param-type-mismatch
bt.Wait.Create(true) -- flagged: param-type-mismatch
bt.Wait:Create(true) -- flagged: param-type-mismatch
bt.Inverter(node) -- flagged: redundant-parameter
bt.Check(print) -- flagged: param-type-mismatch
bt.Action("walk", 5) -- flagged: param-type-mismatch
bt.Load(5) -- flagged: param-type-mismatch
bt.Sleep(true) -- flagged: param-type-mismatch
node:Add("walk") -- flagged: param-type-mismatch
node:While(5) -- flagged: param-type-mismatch
agent:Tick("fast") -- flagged: param-type-mismatch
agent:Reload("guard.lua") -- flagged: param-type-mismatch
agent.blackboard:Watch("hp", 5) -- flagged: param-type-mismatch
world:Reload(node) -- flagged: missing-parameter
debugger.Serve(node) -- flagged: param-type-mismatch

bt.Sequencer("walk", { step = 1 }) -- flagged: assign-type-mismatch
bt.Cooldown(1, { after = "never" }) -- flagged: assign-type-mismatch
node:Spawn(nil, { seed = "random" }) -- flagged: assign-type-mismatch
world:Tick(1, { max_agents = "all" }) -- flagged: assign-type-mismatch
bt.Define("Mine", {}) -- flagged: missing-fields
world:Restore(nil) -- flagged: param-type-mismatch
agent:Save({ encode = "name" }) -- flagged: assign-type-mismatch
