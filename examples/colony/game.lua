-- The valley: its villages, the raids on them, and a camera that sets everyone's tick rate.
local Paths = require("colony.paths")
local Village = require("colony.places").Village
local bt = require("tickwood")
local people = require("colony.people")
local trees = require("colony.trees")

local Game = { FRAME = 0.1, id = "game" }
Game.__index = Game

local SETTLERS = { "Soldier", "Soldier", "Archer", "Colonist", "Colonist", "Colonist", "Colonist" }
local RAIDERS, FRAMES_BETWEEN_RAIDS, CAMERA_SPEED, STORY_LINES = 3, 300, 2, 6

function Game.new(villages, seed)
  local game = setmetatable({ frame = 0, made = 0, story = {}, villages = {} }, Game)
  game.world, game.paths = bt.World({ seed = seed }), Paths.new(game)
  -- Everything that a save holds, by id; and the agent of each person.
  game.things, game.agents = {}, {}
  for number = 1, villages do
    game.villages[number] = Village.new(game, number)
    game:settle(game.villages[number])
  end
  game:follow_camera()
  return game
end

function Game:tell(format, ...)
  table.insert(self.story, ("%5.1f  "):format(self.frame * Game.FRAME) .. format:format(...))
  if #self.story > STORY_LINES then
    table.remove(self.story, 1)
  end
end

function Game:add(class, thing)
  self.made = self.made + 1
  thing.id = class.class .. " " .. self.made
  self.things[thing.id] = thing
  return setmetatable(thing, class)
end

function Game:enter(class, village, place, list, position)
  local person = self:add(people[class], { village = village, x = place.x, y = place.y, seen = {} })
  person.name, person.alive, person.hp = person.id, true, person.max_hp
  self.agents[person] = self.world:Spawn(trees[class], person, { name = person.id })
  table.insert(list, position, person)
  return person
end

-- Fills a new village, or the places of those who have fallen.
function Game:settle(village)
  for place, class in ipairs(SETTLERS) do
    local holder = village.colonists[place]
    if not holder or holder.place ~= place then
      local person = self:enter(class, village, village.shelter, village.colonists, place)
      person.place, person.hunger = place, place / 10
      person.fatigue, person.boredom = place * 3 % 7 / 8, place * 5 % 7 / 8
    end
  end
end

function Game:raid(village)
  self:settle(village)
  for count = #village.raiders + 1, RAIDERS do
    self:enter("Raider", village, village.road, village.raiders, count)
  end
  self:tell("raiders come to village %d", village.number)
end

-- Destroying an agent stops what it was doing, so its bed, chair or token is given back.
function Game:remove_the_gone(list)
  for index = #list, 1, -1 do
    local person = list[index]
    if person.hp <= 0 or person.escaped then
      self:tell("%s %s", person.name, person.escaped and "escapes with food" or "falls")
      self.agents[person]:Destroy()
      person.alive, self.agents[person], self.things[person.id] = false, nil, nil
      table.remove(list, index)
    end
  end
end

-- It pans from the first village to the last, and back.
function Game:camera()
  local span = math.max(1, #self.villages - 1) * Village.WIDTH
  local travelled = self.frame * Game.FRAME * CAMERA_SPEED % (2 * span)
  return Village.WIDTH / 2 + math.min(travelled, 2 * span - travelled)
end

function Game:follow_camera()
  local camera = self:camera()
  for _, agent in ipairs(self.world:Agents()) do
    local distance = math.abs(agent.actor.x - camera)
    agent:SetInterval(distance < 25 and 0 or distance < 50 and 0.2 or 0.5)
  end
end

-- All of a frame but the thinking.
function Game:update()
  self.frame = self.frame + 1
  for _, village in ipairs(self.villages) do
    self:remove_the_gone(village.colonists)
    self:remove_the_gone(village.raiders)
    if (self.frame - village.number * 130) % FRAMES_BETWEEN_RAIDS == 0 then
      self:raid(village)
    end
  end
  for person in pairs(self.agents) do
    person:age(Game.FRAME)
  end
  if self.frame % 10 == 0 then
    self:follow_camera()
  end
  self.paths:update()
end

function Game:step()
  self:update()
  self.world:Tick(Game.FRAME)
end

return Game
