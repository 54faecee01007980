-- The people, as plain classes. Their state is in their own fields, where the trees read it.
local bt = require("tickwood")

local MOST_ATTACKERS, SIGHT = 2, 7

local function class(name, parent, defaults)
  defaults.class, defaults.__index = name, defaults
  return setmetatable(defaults, parent)
end

local Person = class("Person", nil, {
  alive = false,
  hp = 0,
  max_hp = 60,
  speed = 3,
  reach = 1.5,
  damage = 10,
  stun = 0,
  attackers = 0,
})
local Colonist = class("Colonist", Person, { hunger = 0, fatigue = 0, boredom = 0 })
local Soldier = class("Soldier", Colonist, { max_hp = 100, damage = 14 })
local Archer = class("Archer", Soldier, { max_hp = 70, reach = 5 })
local Raider = class("Raider", Person, { max_hp = 70, damage = 8, speed = 2.5, hostile = true })

function Person:distance(other)
  return math.sqrt((self.x - other.x) ^ 2 + (self.y - other.y) ^ 2)
end

-- What time does to a person. The game calls it in every frame, whatever the tick rate.
function Person:age(dt)
  self.stun = math.max(0, self.stun - dt)
end

function Person:look()
  local seen = self.seen
  for index = #seen, 1, -1 do
    seen[index] = nil
  end
  for _, other in ipairs(self.hostile and self.village.colonists or self.village.raiders) do
    seen[#seen + 1] = self:distance(other) <= SIGHT and other or nil
  end
end

function Person:order_path(bb)
  self.village.game.paths:order(self, bb.goal)
  return true
end

function Person:await_path(_, done)
  return self.village.game.paths:deliver(self, done)
end

function Person:follow_path(bb, dt)
  local path, stride = bb.path, self.speed * dt
  while path[1] do
    local corner, gap = path[1], self:distance(path[1])
    if gap > stride then
      self.x = self.x + (corner.x - self.x) * stride / gap
      self.y = self.y + (corner.y - self.y) * stride / gap
      return bt.RUNNING
    end
    self.x, self.y, stride = corner.x, corner.y, stride - gap
    table.remove(path, 1)
  end
  return true
end

-- Only so many may attack one person at a time. The claim is the person attacked.
function Person:take_token(bb)
  local target = bb.target
  if target.attackers >= MOST_ATTACKERS then
    return false
  end
  target.attackers = target.attackers + 1
  return target
end

function Person:give_token(_, target)
  target.attackers = target.attackers - 1
end

function Person:raise_weapon()
  self.swinging = true
  return true
end

function Person:strike(bb)
  local target = bb.target
  self.swinging = false
  if target.alive and self:distance(target) <= self.reach + 1 then
    self:hit(target)
  end
  return true
end

function Person:hit(target)
  target.hp = target.hp - bt.Self():Random(self.damage - 4, self.damage + 4)
  -- Someone far from the camera would otherwise take a while to notice.
  self.village.game.agents[target]:Wake()
end

function Raider:hit(target)
  Person.hit(self, target)
  if bt.Self():Random() < 0.25 then
    target.stun = 1.5
    self.village.game:tell("%s stuns %s", self.name, target.name)
  end
end

function Archer:shoot(bb)
  self.swinging = false
  if bb.target.alive and bt.Self():Random() < 0.8 then
    self:hit(bb.target)
  end
  return true
end

function Raider:steal()
  self.village.food = math.max(0, self.village.food - 5)
  return true
end

function Raider:escape()
  self.escaped = true
  return true
end

function Colonist:age(dt)
  Person.age(self, dt)
  self.hunger = math.min(1, self.hunger + dt / 50)
  self.fatigue = math.min(1, self.fatigue + dt / 70)
  self.boredom = math.min(1, self.boredom + dt / 40)
  self.hp = math.min(self.max_hp, self.hp + (self.seen[1] and 0 or dt * 2))
end

local function take(person, pieces)
  for _, piece in ipairs(pieces) do
    if not piece.user then
      piece.user = person
      return piece
    end
  end
  return nil
end

function Colonist:take_bed(bb)
  bb.bed = take(self, self.village.beds)
  return bb.bed
end

function Colonist:take_chair(bb)
  bb.seat = take(self, self.village.chairs)
  return bb.seat
end

function Colonist:vacate(_, piece)
  piece.user = nil
end

function Colonist:sleep(_, dt)
  self.fatigue = math.max(0, self.fatigue - dt / 8)
  return self.fatigue == 0 or bt.RUNNING
end

function Colonist:eat()
  self.village.food, self.hunger = math.max(0, self.village.food - 1), 0
  return true
end

function Colonist:pick_plot(bb)
  local field, agent = self.village.field, bt.Self()
  bb.goal = { x = field.x + agent:Random(-3, 3), y = field.y + agent:Random(-2, 2) }
  return true
end

function Colonist:harvest()
  self.village.food = self.village.food + 1
  return true
end

function Colonist:sit_down()
  self.seated = true
  return true
end

function Colonist:cheer_up()
  self.boredom = math.max(0, self.boredom - 0.4)
  return true
end

function Colonist:stand_up()
  self.seated = false
  return true
end

return { Person = Person, Colonist = Colonist, Soldier = Soldier, Archer = Archer, Raider = Raider }
