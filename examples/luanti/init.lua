-- Sentries that run a tree. docs/luanti.md says how to install this mod.
local NAME = minetest.get_current_modname()
local FOLDER = minetest.get_modpath(NAME)

-- Only a trusted mod may load a library. Luanti answers only at the top of init.lua, and what it
-- gives must stay in this file.
local insecure = minetest.request_insecure_environment()
if not insecure then
  error(("%s loads a C library; add it to secure.trusted_mods in minetest.conf"):format(NAME), 0)
end
local library = FOLDER .. (DIR_DELIM == "\\" and "\\tickwood.dll" or "/tickwood.so")
local open, reason = insecure.package.loadlib(library, "luaopen_tickwood")
if not open then
  error(("%s needs %s; copy it from Tickwood's zip.\n%s"):format(NAME, library, reason), 0)
end

local bt = open()
local brain = assert(loadfile(FOLDER .. "/brain.lua"))(bt)

-- A vector has a metatable, so a save asks how to keep it.
local codec = {
  encode = function(value)
    assert(vector.check(value), "a sentry keeps only vectors")
    return { value.x, value.y, value.z }
  end,
  decode = function(parts)
    return vector.new(parts[1], parts[2], parts[3])
  end,
}

local sentry = {
  initial_properties = { visual = "cube", textures = {}, physical = false },
}
for side = 1, 6 do
  sentry.initial_properties.textures[side] = "[combine:1x1^[noalpha^[colorize:#b33:255"
end

function sentry:on_activate(saved)
  local home = self.object:get_pos()
  local posts = { home:offset(4, 0, 0), home:offset(4, 0, 4), home:offset(0, 0, 4), home }
  self.agent = brain:Spawn(self, {
    seed = minetest.hash_node_position(home:round()) % 2 ^ 31,
    blackboard = { posts = posts, rounds = 0 },
  })
  if saved ~= "" then
    -- A sentry whose save is damaged starts afresh, rather than stop the server.
    local restored, message = pcall(self.agent.Restore, self.agent, saved, codec)
    if not restored then
      minetest.log("warning", message)
    end
  end
end

function sentry:on_step(dt)
  self.agent:Tick(dt)
end

function sentry:get_staticdata()
  return self.agent:Save(codec)
end

minetest.register_entity(NAME .. ":sentry", sentry)

minetest.register_chatcommand("sentry", {
  description = "Post a sentry where you stand",
  privs = { give = true },
  func = function(player)
    local position = minetest.get_player_by_name(player):get_pos():offset(0, 0.5, 0)
    return minetest.add_entity(position, NAME .. ":sentry") ~= nil
  end,
})

minetest.register_on_dignode(function(position)
  for _, object in ipairs(minetest.get_objects_inside_radius(position, 12)) do
    local entity = object:get_luaentity()
    if entity and entity.name == NAME .. ":sentry" then
      entity.agent:Send("noise", vector.copy(position))
    end
  end
end)
