-- The Guard workload, in each of its Lua forms. docs/performance.md describes it.
local bt = require("tickwood")

local guard = {}

-- For 1,000 agents, by the number of frames.
guard.CHECKSUMS = { [100] = 909145820, [1000] = 329453765 }

local RUNNING = bt.RUNNING

local function long(k, n)
  return function(npc)
    if npc.doing ~= k then
      npc.doing, npc.left = k, n
    end
    npc.work = npc.work + k
    npc.left = npc.left - 1
    if npc.left > 0 then
      return RUNNING
    end
    npc.doing = 0
    return true
  end
end

local flee, strike, shoot = long(1, 8), long(2, 3), long(3, 5)
local chase, search, patrol = long(4, 12), long(5, 20), long(6, 30)

-- The tree over its 17 closures, from whatever builds the four sorts of node.
-- stylua: ignore
local function closures(selector, sequencer, test, action)
  return selector(
    sequencer(
      test(function(npc) return npc.hp < 25 end),
      action(flee),
      action(function(npc) npc.hp = npc.hp + 30 return true end)),
    sequencer(
      test(function(npc) return npc.dist < 2 end),
      test(function(npc) return npc.stamina > 10 end),
      action(strike),
      action(function(npc) npc.stamina = npc.stamina - 5 return true end)),
    sequencer(
      test(function(npc) return npc.dist < 15 end),
      test(function(npc) return npc.ammo > 0 end),
      action(shoot),
      action(function(npc) npc.ammo = npc.ammo - 1 return true end)),
    sequencer(test(function(npc) return npc.dist < 30 end), action(chase)),
    sequencer(
      test(function(npc) return npc.noise > 50 end),
      action(search),
      action(function(npc) npc.noise = 0 return true end)),
    sequencer(action(patrol)))
end

local function selector(...)
  return bt.ReactiveSelector():Add(...)
end

local function sequencer(...)
  return bt.ReactiveSequencer():Add(...)
end

local function heal(npc)
  npc.hp = npc.hp + 30
end

local function tire(npc)
  npc.stamina = npc.stamina - 5
end

local function spend_round(npc)
  npc.ammo = npc.ammo - 1
end

local function calm_down(npc)
  npc.noise = 0
end

local function count_hook(npc)
  npc.hooks = npc.hooks + 1
end

local function hooked(test, action, update)
  local function start(npc)
    npc.hooks = npc.hooks + 1
  end
  local function tick(npc)
    local answer = action(npc)
    if answer == true and update then
      update(npc)
    end
    return answer
  end
  return { test = test, start = start, tick = tick, stop = count_hook }
end

-- stylua: ignore
local BRANCHES = {
  hooked(function(npc) return npc.hp < 25 end, flee, heal),
  hooked(function(npc) return npc.dist < 2 and npc.stamina > 10 end, strike, tire),
  hooked(function(npc) return npc.dist < 15 and npc.ammo > 0 end, shoot, spend_round),
  hooked(function(npc) return npc.dist < 30 end, chase),
  hooked(function(npc) return npc.noise > 50 end, search, calm_down),
  hooked(function() return true end, patrol),
}

local hooks = bt.ReactiveSelector()
for _, branch in ipairs(BRANCHES) do
  local action = bt.Action({ start = branch.start, tick = branch.tick, stop = branch.stop })
  hooks:Add(action:While(branch.test))
end

local check = bt.Check

guard.trees = {
  hooks = hooks,
  fields = selector(
    sequencer(check("actor.hp < 25"), flee, bt.Do(heal)),
    sequencer(check("actor.dist < 2"), check("actor.stamina > 10"), strike, bt.Do(tire)),
    sequencer(check("actor.dist < 15"), check("actor.ammo > 0"), shoot, bt.Do(spend_round)),
    sequencer(check("actor.dist < 30"), chase),
    sequencer(check("actor.noise > 50"), search, bt.Do(calm_down)),
    sequencer(patrol)
  ),
  closures = closures(selector, sequencer, bt.Condition, bt.Action),
  checks = selector(
    sequencer(bt.Check("hp < 25"), flee, bt.Compute("hp", "hp + 30")),
    sequencer(
      bt.Check("dist < 2"),
      bt.Check("stamina > 10"),
      strike,
      bt.Compute("stamina", "stamina - 5")
    ),
    sequencer(bt.Check("dist < 15"), bt.Check("ammo > 0"), shoot, bt.Compute("ammo", "ammo - 1")),
    sequencer(bt.Check("dist < 30"), chase),
    sequencer(bt.Check("noise > 50"), search, bt.Set("noise", 0)),
    sequencer(patrol)
  ),
}

local function first_to_succeed(...)
  local children, count = { ... }, select("#", ...)
  return function(npc)
    for i = 1, count do
      local answer = children[i](npc)
      if answer then
        return answer
      end
    end
    return false
  end
end

local function each_in_turn(...)
  local children, count = { ... }, select("#", ...)
  return function(npc)
    for i = 1, count do
      local answer = children[i](npc)
      if answer ~= true then
        return answer
      end
    end
    return true
  end
end

local function itself(leaf)
  return leaf
end

local BASELINES = { combinators = closures(first_to_succeed, each_in_turn, itself, itself) }

BASELINES["if/else"] = function(npc)
  if npc.hp < 25 then
    if flee(npc) == true then
      npc.hp = npc.hp + 30
    end
  elseif npc.dist < 2 and npc.stamina > 10 then
    if strike(npc) == true then
      npc.stamina = npc.stamina - 5
    end
  elseif npc.dist < 15 and npc.ammo > 0 then
    if shoot(npc) == true then
      npc.ammo = npc.ammo - 1
    end
  elseif npc.dist < 30 then
    chase(npc)
  elseif npc.noise > 50 then
    if search(npc) == true then
      npc.noise = 0
    end
  else
    patrol(npc)
  end
end

BASELINES["if/else with hooks"] = function(npc)
  local chosen
  if npc.hp < 25 then
    chosen = 1
  elseif npc.dist < 2 and npc.stamina > 10 then
    chosen = 2
  elseif npc.dist < 15 and npc.ammo > 0 then
    chosen = 3
  elseif npc.dist < 30 then
    chosen = 4
  elseif npc.noise > 50 then
    chosen = 5
  else
    chosen = 6
  end
  local branch = BRANCHES[chosen]
  if npc.branch ~= chosen then
    if npc.branch ~= 0 then
      BRANCHES[npc.branch].stop(npc)
    end
    npc.branch = chosen
    branch.start(npc)
  end
  if branch.tick(npc) ~= RUNNING then
    branch.stop(npc)
    npc.branch = 0
  end
end

local SENSORS = { hp = 100, dist = 50, stamina = 50, ammo = 10, noise = 0 }

function guard.actors(form, count)
  local actors = {}
  for i = 1, count do
    actors[i] = form == "checks" and { doing = 0, left = 0, work = 0 }
      or { hp = 100, dist = 50, stamina = 50, ammo = 10, noise = 0, doing = 0, left = 0, work = 0 }
    if form:find("hooks") then
      actors[i].hooks, actors[i].branch = 0, 0
    end
  end
  return actors
end

-- Spawns one agent of a form, in `world` if there is one.
function guard.spawn(form, actor, world)
  local options = form == "checks" and { blackboard = SENSORS } or nil
  if world then
    return world:Spawn(guard.trees[form], actor, options)
  end
  return guard.trees[form]:Spawn(actor, options)
end

-- Returns where each agent's sensors are, a function that ticks them all, and their world if any.
local function prepare(form, route, actors)
  local count, decide = #actors, BASELINES[form]
  if decide then
    return actors, function()
      for i = 1, count do
        decide(actors[i])
      end
    end
  end
  local world = route == "world" and bt.World() or nil
  local agents, sensors = {}, {}
  for i = 1, count do
    agents[i] = guard.spawn(form, actors[i], world)
    sensors[i] = form == "checks" and agents[i].blackboard or actors[i]
    if route == "traced" then
      agents[i]:Trace(true)
    end
  end
  if world then
    return sensors, function()
      world:Tick(1)
    end, world
  end
  return sensors, function()
    for i = 1, count do
      agents[i]:Tick(1)
    end
  end
end

-- `form` is a key of guard.trees or of BASELINES. `route` is "world", "each" or "traced".
-- The crowd has `sense()` and `tick()`, which make one frame, and `checksum()`.
function guard.crowd(form, route, count)
  local actors = guard.actors(form, count)
  local sensors, tick, world = prepare(form, route, actors)
  local crowd, seed, frame = { tick = tick, world = world }, 1, 0

  local function random(range)
    seed = seed * 48271 % 2147483647
    return seed % range
  end

  function crowd.sense()
    for i = 1 + frame % 16, count, 16 do
      local npc = sensors[i]
      npc.hp = 1 + random(100)
      npc.dist = random(60)
      npc.stamina = random(50)
      npc.ammo = random(4)
      npc.noise = random(70)
    end
    frame = frame + 1
  end

  function crowd.checksum()
    local sum = 0
    for i, npc in ipairs(sensors) do
      sum = (sum * 31 + actors[i].work + npc.hp + npc.stamina + npc.ammo + npc.noise) % 1000000007
    end
    return sum
  end

  function crowd.hook_calls()
    local calls = 0
    for _, actor in ipairs(actors) do
      calls = calls + (actor.hooks or 0)
    end
    return calls
  end

  return crowd
end

-- Returns the nanoseconds for each agent's tick, the checksum, and each frame's seconds.
function guard.run(form, route, count, frames)
  local crowd, total, times = guard.crowd(form, route, count), 0, {}
  for frame = 1, frames do
    crowd.sense()
    local began = os.clock()
    crowd.tick()
    times[frame] = os.clock() - began
    total = total + times[frame]
  end
  return total * 1e9 / (count * frames), crowd.checksum(), times
end

return guard
