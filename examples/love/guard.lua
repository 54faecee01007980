-- A guard's body: the actor that the leaves of brain.lua are given.
local level = require("level")

local Guard = { SIGHT = 5.5, HALF_VIEW = 0.55 } -- tiles, radians
Guard.__index = Guard

local TURN_SPEED, ARMS_LENGTH = 6, 0.45

function Guard.new(game, name, post, angle)
  return setmetatable({ game = game, name = name, x = post.x, y = post.y, angle = angle }, Guard)
end

-- The shortest turn that would face a place, from -pi to pi.
function Guard:turn_to(place)
  return (level.angle(self, place) - self.angle + math.pi) % (2 * math.pi) - math.pi
end

function Guard:face(place, dt)
  local most = TURN_SPEED * dt
  self.angle = self.angle + math.max(-most, math.min(most, self:turn_to(place)))
end

-- Returns true once it has arrived.
function Guard:walk(goal, speed, dt)
  if level.distance(self, goal) < ARMS_LENGTH then
    return true
  end
  local waypoint = level.waypoint(self, goal)
  self:face(waypoint, dt)
  local step = level.ahead(self, level.angle(self, waypoint), speed * dt)
  self.x, self.y = step.x, step.y
  return false
end

-- Returns the thief, if in view or close enough to touch.
function Guard:spot()
  local thief = self.game.thief
  local distance = level.distance(self, thief)
  local in_cone = distance < self.SIGHT and math.abs(self:turn_to(thief)) < self.HALF_VIEW
  if
    distance < 0.8
    or in_cone and level.reach(self, level.angle(self, thief), distance) == distance
  then
    return thief
  end
end

return Guard
