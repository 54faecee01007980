-- A game may run on LuaJIT and keep the `jit` library from its scripts.
rawset(_G, "jit", nil)
local bt = require("tickwood")
local spec = require("support.spec")

require("tickwood.core").compiling("at once")

spec.test("scores are ranked rightly without the jit library", function()
  local function job(name, score)
    return bt.Action(name, function()
      return bt.RUNNING
    end):Priority(function(actor)
      return actor[score]
    end)
  end
  local tree = bt.PrioritySelector({ reactive = true })
    :Add(job("work", "duty"), job("eat", "hunger"))
  local agent = tree:Spawn({ duty = 5, hunger = 1 })
  for hunger, expected in ipairs({ "work", "eat" }) do
    agent.actor.hunger = hunger * 4
    for _ = 1, 20 do
      agent:Tick()
    end
    spec.equal(agent:Running(), { expected })
  end
end)
