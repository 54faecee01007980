-- Quick save and quick load. The game's own state rides on the world's blackboard, so one string
-- holds it all.
local people = require("colony.people")
local places = require("colony.places")
local trees = require("colony.trees")

local saves = {}

local function copy_into(target, fields)
  for key, value in pairs(fields) do
    target[key] = value
  end
  return target
end

local function id_of(thing)
  return thing.id
end

function saves.save(game)
  local state = { frame = game.frame, made = game.made, story = game.story, fields = {} }
  for id, thing in pairs(game.things) do
    state.fields[id] = copy_into({}, thing)
  end
  game.world.blackboard.state = state
  local text = game.world:Save({ encode = id_of }, { text = true })
  game.world.blackboard.state = nil
  return text
end

-- The game must have as many villages as the one that was saved.
function saves.load(game, text)
  -- Someone whom the game lacks is made blank. The dead get no fields, and so are not `alive`.
  local known = copy_into({ game = game }, game.things)
  local function find(id)
    local class = id:match("%a+")
    known[id] = known[id] or setmetatable({ id = id }, people[class] or places[class])
    return known[id]
  end

  game.world:Restore(text, { decode = find }, {
    spawn = function(id)
      local person = find(id)
      return trees[person.class], person
    end,
  })

  -- Only now, since Restore's halts gave back claims, and a refusal must leave the game as it was.
  local state = game.world.blackboard.state
  game.world.blackboard.state = nil
  for id, thing in pairs(game.things) do
    for key in pairs(thing) do
      thing[key] = nil
    end
    thing.id = id
  end
  game.frame, game.made, game.story = state.frame, state.made, state.story
  game.things, game.agents = {}, {}
  for id, fields in pairs(state.fields) do
    game.things[id] = copy_into(find(id), fields)
  end
  for _, agent in ipairs(game.world:Agents()) do
    game.agents[agent.actor] = agent
  end
end

return saves
