-- The game that the second set of samples was saved from, with what version 2 added. As with
-- samples.lua, it does not change, and is run with a file prefix.
local bt = require("tickwood")
local helpers = require("save.helpers")

local samples = {}

local function say(word)
  return bt.Do(word, function(log)
    log[#log + 1] = ("%s at %.2f"):format(word, bt.Self():Time())
  end)
end

local function held(child)
  return bt.Hold(function()
    return helpers.entity(7)
  end, function(log, _, claim, outcome)
    log[#log + 1] = claim == helpers.entity(7) and outcome or "the wrong claim"
  end):Add(child)
end

local swing = bt.Sequencer("swing"):Add(bt.Wait(4), say("hit")):Uninterruptible()
local trees = {
  chair = bt.Scope()
    :Add(bt.Sequencer({ bt.Set("own", 3), held(bt.Wait(5)), bt.Check("own == 3") })),
  snack = bt.Cooldown(6):Add(say("snack")),
}

local tree = bt.Parallel("sample")
for _, branch in ipairs({
  bt.Selector({ bt.Timeout(2.5):Add(held(swing):OnHalt(say("sheathe"))), say("too slow") }),
  bt.Sequencer({ bt.Subtree("'chair'", trees), say("rested") }),
  bt.Subtree("'snack'", trees),
  bt.Sequencer({ bt.WaitFor("bell", "note"), say("heard") }):PauseWhile("stunned"),
  bt.PrioritySelector({ reactive = true, min_time = 6 })
    :Add(bt.Idle():Priority(1), say("eat"):Priority("hunger")),
  bt.Service(9, function(log)
    log[#log + 1] = "look"
  end, { spread = true }):Add(bt.Idle()),
}) do
  tree:Add(bt.Repeater():Add(branch))
end

function samples.spawn()
  local world = bt.World({ seed = 5 })
  return world, { world:Spawn(tree, {}, { name = "ann" }), world:Spawn(tree, {}) }
end

-- At the moment of the saves, each is winding down, with an event kept and another waiting.
function samples.play()
  local world, agents = samples.spawn()
  agents[2]:SetInterval(1)
  for frame = 1, 8 do
    world.blackboard.stunned, world.blackboard.hunger = frame > 2, frame > 2 and 2 or 0
    if frame == 4 or frame == 8 then
      world:Send("bell", frame)
    end
    world:Tick(0.5)
  end
  world.blackboard.stunned = false
  return world, agents
end

if arg[0]:find("samples_2%.lua$") then
  local file = assert(io.open(arg[1] .. "-world.save", "wb"))
  assert(file:write(samples.play():Save(helpers.codec)))
  assert(file:close())
end

return samples
