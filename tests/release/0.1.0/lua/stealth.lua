-- Guards in a corridor hear noises, investigate, give up, and raise their squad's alarm.
local bt = require("tickwood")

local HEARING, SIGHT = 8, 1
local thief = {}

local function say(text)
  return bt.Do(text, function(guard)
    print(("%4.1f s  %s, at %d: %s"):format(bt.Self():Time(), guard.name, guard.x, text))
  end)
end

local function walk_to(key)
  return bt.Coroutine("walk to " .. key, function(guard, bb)
    while guard.x ~= bb[key] do
      bt.Sleep(0.5)
      guard.x = guard.x + (guard.x < bb[key] and 1 or -1)
    end
  end)
end

local function sees_thief(guard)
  return thief.x ~= nil and math.abs(thief.x - guard.x) <= SIGHT
end

-- A write stays on the guard's own board, so the alarm is put on the squad's.
local raise_alarm = bt.Do("raise alarm", function(_, bb)
  bb:Parent().alarm = thief.x
end)

local search = bt.Sequencer("search"):Add(walk_to("noise"), say("Anyone there?"), bt.Idle())

local investigate = bt.Sequencer("investigate")
  :Add(say("What was that?"))
  :Add(bt.Selector():Add(bt.Timeout(5):Add(search), say("Only rats.")))

local guard = bt.ReactiveSelector("guard")
  :Add(bt.Sequencer("spot"):Add(say("Thief!"), raise_alarm):When("not alarm"):When(sees_thief))
  :Add(bt.Sequencer("answer"):Add(walk_to("alarm"), say("Got you."), bt.Idle()):While("alarm"))
  :Add(investigate:When(bt.Received("noise", "noise")))
  :Add(bt.Sequencer("keep watch"):Add(walk_to("post"), say("All quiet."), bt.Idle()))

local world, squad = bt.World(), bt.Blackboard()
for _, post in ipairs({ { "west guard", 0 }, { "east guard", 16 } }) do
  local name, x = post[1], post[2]
  world:Spawn(guard, { name = name, x = x }, { parent = squad, blackboard = { post = x } })
end

local function make_noise(x)
  for _, agent in ipairs(world:Agents()) do
    if math.abs(agent.actor.x - x) <= HEARING then
      agent:Send("noise", x)
    end
  end
end

for frame = 1, 56 do
  if frame == 4 then
    make_noise(4) -- a thrown stone
  elseif frame == 28 then
    thief.x = 5
    make_noise(thief.x)
  end
  world:Tick(0.5)
end
