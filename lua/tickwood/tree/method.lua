-- Method: an Action that calls a method of the actor.
local arguments = require("tickwood.base.arguments")
local constructors = require("tickwood.tree.constructors")
local description = require("tickwood.tree.description")
local suggest = require("tickwood.base.suggest")
require("tickwood.base.blame").exempt()

local type = type

local MOST_CLASSES = 32

local function method_names(object)
  local names = {}
  for _ = 1, MOST_CLASSES do
    for name, value in next, type(object) == "table" and object or {} do
      names[#names + 1] = type(value) == "function" and name or nil
    end
    local class = getmetatable(object)
    object = type(class) == "table" and rawget(class, "__index") or nil
  end
  return names
end

local function missing(actor, name)
  if not actor then
    return ('there is no actor to call "%s" on; give one to Spawn'):format(name)
  end
  local hint = suggest.hint(name, method_names(actor))
  hint = hint ~= "" and hint or "; define it on the actor or its class"
  return ('the actor has no method "%s"%s'):format(name, hint)
end

local PLAIN = { boolean = true, number = true, string = true }

local function check_method(actor, name, method)
  if not method then
    error(missing(actor, name), 0)
  elseif PLAIN[type(method)] or type(method) == "table" and not getmetatable(method) then
    local form = 'the actor\'s "%s" is %s, and not a method; rename the field or the method'
    error(form:format(name, arguments.show(method)), 0)
  end
end

return constructors.callable("Method", function(name, ...)
  arguments.check("Method", "name", "text", name)
  arguments.no_more("Method", "bt.Method(name)", ...)
  local node = description.new("Action", 2)
  node.type, node.name, node.method = "Method", name, name
  function node.tick(actor, bb, dt)
    local method = actor and actor[name]
    if type(method) ~= "function" then
      check_method(actor, name, method)
    end
    return method(actor, bb, dt)
  end
  return node
end)
