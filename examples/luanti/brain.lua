-- What a sentry does: walk from post to post, and run to a noise when it hears one.
local bt = ...

local SPEED = 4

-- It reads its goal in each tick, so a restored sentry walks on from where it stands.
local function walk_to(key)
  return bt.Action("walk to " .. key, function(sentry, bb, dt)
    local here, goal = sentry.object:get_pos(), bb[key]
    if vector.distance(here, goal) <= SPEED * dt then
      sentry.object:move_to(goal, true)
      return true
    end
    local direction = vector.direction(here, goal)
    sentry.object:set_yaw(math.atan2(-direction.x, direction.z))
    sentry.object:move_to(here + direction * (SPEED * dt), true)
    return bt.RUNNING
  end)
end

local investigate =
  bt.Sequencer("investigate")
    :Add(bt.Received("noise", "noise"), walk_to("noise"), bt.Wait(3):Name("look around"))

local patrol = bt.Sequencer("patrol"):Add(
  bt.ForEach("posts", "post")
    :Add(bt.Sequencer():Add(walk_to("post"), bt.Wait(2):Name("stand guard"))),
  bt.Compute("rounds", "rounds + 1")
)

return bt.ReactiveSelector("sentry"):Add(investigate, patrol)
