-- How a guard thinks. Edit this file while the game runs: the guards change as you save it.
local bt = require("tickwood")

local WALK, HURRY, RUN = 1.5, 2.6, 3.6 -- tiles a second

-- Heads for the place that the blackboard holds under `key`.
local function go(name, key, speed)
  return bt.Action(name, function(guard, bb, dt)
    return guard:walk(bb[key], speed, dt) or bt.RUNNING
  end)
end

local function stare(name, key, seconds)
  local face = bt.Action(name, function(guard, bb, dt)
    guard:face(bb[key], dt)
    return bt.RUNNING
  end)
  return bt.Race():Add(face, bt.Wait(seconds))
end

local function look_around(name, seconds, radians_a_second)
  local turn = bt.Action(name, function(guard, _, dt)
    guard.angle = guard.angle + radians_a_second * dt
    return bt.RUNNING
  end)
  return bt.Race():Add(turn, bt.Wait(seconds))
end

local function look(guard, bb)
  bb.thief = guard:spot()
  if bb.thief then
    bb.clue = { x = bb.thief.x, y = bb.thief.y }
  end
end

local function shout(guard, bb)
  guard.game.world:Send("shout", bb.clue)
end

local grab = bt.Do("grab", function(_, bb)
  bb.thief.caught = true
end)

-- A thief who slips out of sight during the stare is only a clue, and no alarm is raised.
local attack = bt.Sequencer("attack")
  :Add(bt.Selector():Add(bt.Check("alarm"), stare("noticing", "thief", 0.6)))
  :Add(bt.Service(0.5, shout):Add(go("chasing", "thief", RUN)))
  :Add(grab)

local investigate = bt.Sequencer("investigate")
  :Add(bt.Selector():Add(bt.Check("alarm"), stare("listening", "clue", 0.7)))
  :Add(go("investigating", "clue", HURRY))
  :Add(look_around("searching", 2.5, 2.5))
  :Add(bt.Set("clue", nil))

local answer_alarm = bt.Sequencer("answer alarm")
  :Add(go("answering", "alarm", HURRY))
  :Add(look_around("sweeping", 3, -2))

local visit_post = bt.Sequencer("patrol")
  :Add(go("patrolling", "post", WALK))
  :Add(look_around("watching", { 1, 2 }, 0.8))

local patrol = bt.ForEach("posts", "post", { resume_after_halt = true }):Add(visit_post)

-- The first branch that can run wins, and halts those below it. So a new noise, which succeeds at
-- once, starts the investigation afresh.
local guard = bt.ReactiveSelector("guard")
  :Add(attack:While("thief"))
  :Add(bt.Received("noise", "clue"))
  :Add(investigate:While("clue"))
  :Add(answer_alarm:While("alarm"))
  :Add(patrol)

return bt.Service(0.1, look):Add(guard)
