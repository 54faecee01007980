-- Save, Restore and Reload, for agents and worlds. docs/saves.md has the rules.
local arguments = require("tickwood.base.arguments")
local blame = require("tickwood.base.blame")
local core = require("tickwood.core")
local description = require("tickwood.tree.description")
local flatten = require("tickwood.run.flatten")
local programs = require("tickwood.tree.programs")
blame.exempt()

local saves = {}

local function check_call(method, usage, subject, ...)
  local kind = core.type(subject)
  if kind ~= "agent" and kind ~= "world" then
    local shown = arguments.show(subject)
    blame.raise("%s: expected an agent or a world, got %s; write %s", method, shown, usage)
  end
  local usable, message = pcall(core.paused, subject)
  if not usable then
    blame.raise("%s: %s", method, message)
  end
  arguments.no_more(method, usage, ...)
end

-- A codec may be a module or an object with more in it, so other keys are no fault.
local function check_codec(method, codec, needed)
  if type(codec) ~= "nil" and (type(codec) ~= "table" or type(codec[needed]) ~= "function") then
    local got = type(codec) == "table" and "a table without " .. needed or arguments.show(codec)
    blame.raise("%s: the codec must be {encode = function, decode = function}, got %s", method, got)
  end
end

-- The options may stand in the place of a codec that is left out.
local function codec_and_options(codec, options, option)
  local is_options = type(codec) == "table"
    and type(options) == "nil"
    and type(rawget(codec, option)) ~= "nil"
    and not (codec.encode or codec.decode)
  if is_options then
    return nil, codec
  end
  return codec, options
end

---@class tickwood.SaveOptions
---@field text? boolean printable ASCII in place of bytes

---`agent:Save` and `world:Save`.
---@param subject tickwood.Agent|tickwood.World
---@param codec? tickwood.Codec
---@param options? tickwood.SaveOptions
---@return string
function saves.save(subject, codec, options, ...)
  check_call("Save", "agent:Save([codec], [options])", subject, ...)
  codec, options = codec_and_options(codec, options, "text")
  check_codec("Save", codec, "encode")
  local as_text = arguments.options("Save", options, { text = "boolean" }).text
  local save, message = core.save(subject, flatten.encoder(codec), as_text)
  if not save then
    blame.raise("Save: %s", message)
  end
  return save
end

---@class tickwood.RestoreOptions
---@field spawn? fun(name: string?, index: integer): tickwood.Node?, any, tickwood.WorldSpawnOptions?

-- Makes what the engine calls for each saved agent that the world lacks.
local function spawner(world, describe)
  return function(name, index, shared)
    local node, actor, given = describe(name, index)
    if core.type(node) == "agent" then
      return node
    elseif not (description.is_node(node) or description.is_callback(node)) then
      error(("spawn must return its tree and its actor, got %s"):format(arguments.show(node)), 0)
    elseif type(given) ~= "nil" and not arguments.is_table(given) then
      error(("spawn's third result must be options, got %s"):format(arguments.show(given)), 0)
    end
    local options = {}
    for key, value in pairs(given or {}) do
      options[key] = value
    end
    options.name = name or options.name
    if shared then
      options.blackboard, options.parent = shared, nil
    end
    return world:Spawn(node, actor, options)
  end
end

---`agent:Restore` and `world:Restore`.
---@param subject tickwood.Agent|tickwood.World
---@param text string
---@param codec? tickwood.Codec
---@param options? tickwood.RestoreOptions
function saves.restore(subject, text, codec, options, ...)
  check_call("Restore", "world:Restore(text, [codec], [options])", subject, ...)
  if type(text) ~= "string" then
    blame.raise("Restore: the save must be the string that Save gave, got %s", arguments.show(text))
  end
  codec, options = codec_and_options(codec, options, "spawn")
  check_codec("Restore", codec, "decode")
  local describe = arguments.options("Restore", options, { spawn = "function" }).spawn
  if describe and core.type(subject) ~= "world" then
    blame.raise("Restore: spawn is for a world; an agent's save has no other agents in it")
  end
  local decoder = flatten.decoder(codec)
  local done, message =
    core.restore(subject, decoder, text, describe and spawner(subject, describe))
  if not done then
    blame.raise("Restore: %s", message)
  end
end

---`agent:Reload`.
---@param agent tickwood.Agent
---@param node tickwood.Node
function saves.reload_agent(agent, node, ...)
  check_call("Reload", "agent:Reload(node)", agent, ...)
  core.reload(agent, programs.of(arguments.check("Reload", "the tree", "node", node)))
end

---`world:Reload`.
---@param world tickwood.World
---@param old tickwood.Node
---@param new tickwood.Node
---@return integer count how many agents it moved
function saves.reload_world(world, old, new, ...)
  check_call("Reload", "world:Reload(old, new)", world, ...)
  arguments.check("Reload", "the old tree", "node", old)
  local program = programs.of(arguments.check("Reload", "the new tree", "node", new))
  return (core.reload_world(world, program, old))
end

return saves
