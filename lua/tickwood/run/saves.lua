-- Save, Restore and Reload, for agents and worlds. docs/saves.md has the rules.
local arguments = require("tickwood.base.arguments")
local blame = require("tickwood.base.blame")
local core = require("tickwood.core")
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

---`agent:Save` and `world:Save`.
---@param subject tickwood.Agent|tickwood.World
---@param codec? tickwood.Codec
---@return string
function saves.save(subject, codec, ...)
  check_call("Save", "agent:Save([codec])", subject, ...)
  check_codec("Save", codec, "encode")
  local text, message = core.save(subject, flatten.encoder(codec))
  if not text then
    blame.raise("Save: %s", message)
  end
  return text
end

---`agent:Restore` and `world:Restore`.
---@param subject tickwood.Agent|tickwood.World
---@param text string
---@param codec? tickwood.Codec
function saves.restore(subject, text, codec, ...)
  check_call("Restore", "agent:Restore(text, [codec])", subject, ...)
  if type(text) ~= "string" then
    blame.raise("Restore: the save must be the string that Save gave, got %s", arguments.show(text))
  end
  check_codec("Restore", codec, "decode")
  local done, message = core.restore(subject, flatten.decoder(codec), text)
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
