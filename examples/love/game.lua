-- The rules: a thief, the gems, and a world of guards with a cat.
local Guard = require("guard")
local bt = require("tickwood")
local level = require("level")

local Game = {}
Game.__index = Game

-- With a metatable the thief is an entity, which a save passes to the codec instead of copying.
local Thief = {}

local SNEAK, RUN, THROW, EARSHOT = 2.4, 4.6, 6, 5
local BASKET = { x = 9, y = 16 }
local ROUTES = {
  { name = "north", { x = 10, y = 2 }, { x = 21, y = 2 }, { x = 21, y = 6 }, { x = 10, y = 6 } },
  { name = "south", { x = 12, y = 13 }, { x = 24, y = 13 }, { x = 25, y = 15 } },
  { name = "east", { x = 28, y = 9 }, { x = 26, y = 4 }, { x = 21, y = 9 } },
  { name = "west", { x = 5, y = 4 }, { x = 3, y = 9 }, { x = 10, y = 9 } },
}

-- The squad's own tree. It runs on the board that every guard falls back on, so all of them see
-- `alarm`. Each shout moves the alarm, and starts the wait again.
local squad = bt.ReactiveSelector("squad")
  :Add(bt.Received("shout", "alarm"))
  :Add(bt.Sequencer("stand down"):Add(bt.Wait(8), bt.Set("alarm", nil)):When("alarm"))
  :Add(bt.Idle():Name("calm"))

function Game.new(brain, cat_tree, on_error)
  local world = bt.World({ seed = 1, on_error = on_error })
  local door = level.find("@")[1]
  local thief =
    setmetatable({ name = "thief", x = door.x, y = door.y, angle = 0, stride = 0 }, Thief)
  local self = { world = world, brain = brain, door = door, thief = thief, guards = {} }
  self.gems, self.noises = level.find("*"), {}
  for index, route in ipairs(ROUTES) do
    local guard = Guard.new(self, route.name, route[1], level.angle(route[1], route[2]))
    local options = { name = route.name, blackboard = { posts = { unpack(route) } } }
    guard.agent = world:Spawn(brain, guard, options)
    self.guards[index] = guard
  end
  world:Spawn(squad, nil, { name = "squad", blackboard = world.blackboard })
  -- The cat walks as a guard does.
  self.cat = Guard.new(self, "cat", BASKET, math.pi)
  self.cat.agent =
    world:Spawn(cat_tree, self.cat, { name = "cat", blackboard = { basket = BASKET } })
  return setmetatable(self, Game)
end

-- "caught", "escaped", or nil while the game goes on.
function Game:outcome()
  local is_out = #self.gems == 0 and level.distance(self.thief, self.door) < 0.6
  return self.thief.caught and "caught" or is_out and "escaped" or nil
end

function Game:make_noise(place)
  table.insert(self.noises, { x = place.x, y = place.y, radius = EARSHOT, age = 0 })
  for _, guard in ipairs(self.guards) do
    if level.distance(guard, place) < EARSHOT then
      guard.agent:Send("noise", { x = place.x, y = place.y })
    end
  end
end

function Game:throw_pebble()
  local thief = self.thief
  local distance = math.max(0, level.reach(thief, thief.angle, THROW) - 0.3)
  self:make_noise(level.ahead(thief, thief.angle, distance))
end

local function fits(x, y)
  local open, r = level.is_open, 0.28
  return open(x - r, y - r) and open(x + r, y - r) and open(x - r, y + r) and open(x + r, y + r)
end

function Game:move_thief(dt, dx, dy, running)
  local thief = self.thief
  thief.angle = math.atan2(dy, dx)
  local to = level.ahead(thief, thief.angle, (running and RUN or SNEAK) * dt)
  thief.x = fits(to.x, thief.y) and to.x or thief.x
  thief.y = fits(thief.x, to.y) and to.y or thief.y
  thief.stride = running and thief.stride + dt or 0
  if thief.stride > 0.3 then
    thief.stride = 0
    self:make_noise(thief)
  end
end

local function remove_if(list, test)
  for index = #list, 1, -1 do
    if test(list[index]) then
      table.remove(list, index)
    end
  end
end

function Game:update(dt, dx, dy, running)
  if dx ~= 0 or dy ~= 0 then
    self:move_thief(dt, dx, dy, running)
  end
  remove_if(self.gems, function(gem)
    return level.distance(gem, self.thief) < 0.6
  end)
  remove_if(self.noises, function(noise)
    noise.age = noise.age + dt
    return noise.age > 0.6
  end)
  self.world:Tick(dt)
end

-- Running actions go on with the new code, and timers keep their time.
function Game:reload(brain)
  self.world:Reload(self.brain, brain)
  self.brain = brain
end

-- A guard's blackboard may hold the thief. A save holds a name instead.
function Game:codec()
  return {
    encode = function(entity)
      return entity.name
    end,
    decode = function(name)
      return name == "thief" and self.thief or nil
    end,
  }
end

local function copy_body(from, to)
  to.x, to.y, to.angle, to.stride, to.caught = from.x, from.y, from.angle, from.stride, from.caught
  return to
end

-- Tickwood saves the minds. The bodies ride along on the world's blackboard, to make one string.
function Game:save()
  local bodies =
    { thief = copy_body(self.thief, {}), cat = copy_body(self.cat, {}), gems = self.gems }
  for _, guard in ipairs(self.guards) do
    bodies[guard.name] = copy_body(guard, {})
  end
  self.world.blackboard.bodies = bodies
  local text = self.world:Save(self:codec())
  self.world.blackboard.bodies = nil
  return text
end

function Game:restore(text)
  self.world:Restore(text, self:codec())
  local bodies = self.world.blackboard.bodies
  self.world.blackboard.bodies = nil
  self.gems, self.noises = bodies.gems, {}
  copy_body(bodies.thief, self.thief)
  copy_body(bodies.cat or self.cat, self.cat)
  for _, guard in ipairs(self.guards) do
    copy_body(bodies[guard.name], guard)
  end
end

return Game
