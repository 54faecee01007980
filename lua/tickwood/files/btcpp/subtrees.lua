-- Gives each SubTree of BehaviorTree.CPP's XML a Scope, as its blackboard.
local limits = require("tickwood.files.limits")
local ports = require("tickwood.files.btcpp.ports")
local values = require("tickwood.files.values")

local subtrees = {}

local unpack = table.unpack or unpack

---One SubTree, with the trees on its two sides.
---@class tickwood.XmlScope
---@field mapping table<string, string>
---@field locals table<string, any>
---@field shares? boolean
---@field outer tickwood.XmlTree
---@field inner tickwood.XmlTree
---@field use {tree: string} the entry that stands for the inner tree

---Defaults and root keys are copied to each use of a subtree, so they are counted as nodes are.
local function count_ports(reader, count, place)
  reader.ports = reader.ports + count
  if reader.ports > limits.NODES then
    reader.load.problems:fatal(place, "its subtrees have more than the limit of 1,000,000 ports")
  end
end

local function add_defaults(reader, model, given, place)
  for name, default in pairs(model and model.defaults or {}) do
    count_ports(reader, 1, place)
    given[name] = given[name] or ports.is_own_name(default) and "{" .. name .. "}" or default
  end
end

local function literal(text)
  return text:find("^%s*[-+.%d]") and not text:find("[xX]") and values.number(text) or text
end

---The entry of an element that calls the tree `callee`.
---@param reader tickwood.XmlReader
---@param tree tickwood.XmlTree where the element is
---@param number integer
---@param callee tickwood.XmlTree
---@param given table<string, string> its ports
---@return table
function subtrees.call(reader, tree, number, callee, given)
  local tag, line, _, _, _, attributes = tree.file.data:element(number)
  local place, use = tree.file.name .. ":" .. line, reader:use(callee)
  local function flag(name)
    local text = attributes and attributes[name]
    local is_set = ports.convert.boolean(text or "false")
    if is_set == nil and text ~= "" then
      reader.load.problems:add(place, "%s must be true or false, got %s", name, values.show(text))
    end
    return is_set
  end
  if flag("__shared_blackboard") then
    return use
  end
  local shares = flag("_autoremap") or flag("__autoremap")
  local is_old = tree.version == "3" and tag ~= "SubTreePlus"
  if tree.version == "4" and not shares then
    add_defaults(reader, reader.models[callee.id], given, place)
  end
  local mapping, locals, hidden = {}, {}, {}
  for name, value in pairs(given) do
    mapping[name] = ports.key(value) or is_old and value ~= "" and value or nil
    if not (mapping[name] or is_old) then
      locals[name], hidden[name] = tree.version == "4" and literal(value) or value, "_" .. name
    end
  end
  local inner = use ---@type table
  if next(locals) then
    inner = { type = "btcpp.Locals", args = locals, child = inner }
    -- A Scope that shares keeps only the keys that begin with "_" to itself.
    inner = shares and { type = "Scope", mapping = hidden, unmapped = "share", child = inner }
      or inner
  end
  reader.scopes[#reader.scopes + 1] =
    { mapping = mapping, locals = locals, shares = shares, outer = tree, inner = callee, use = use }
  return {
    type = "Scope",
    name = callee.id,
    mapping = mapping,
    unmapped = shares and "share" or nil,
    child = inner,
  }
end

---A subtree cannot unset a key that is its parent's. Which those are depends on the SubTree, so one
---that lends such a key calls a copy of the tree, in which UnsetBlackboard knows it.
---@param reader tickwood.XmlReader
function subtrees.protect_borrowed(reader)
  local copies = {}
  for _, scope in ipairs(reader.scopes) do
    local tree, borrowed = scope.inner, {}
    for _, key in ipairs(tree.unsets or {}) do
      local is_shared = scope.shares and not key:find("^_") and scope.locals[key] == nil
      borrowed[key] = (scope.mapping[key] or is_shared) and true or nil
      count_ports(reader, 1, tree.place)
    end
    if next(borrowed) then
      local id = ("%s {%s}"):format(tree.id, table.concat(values.keys(borrowed), "} {"))
      if not copies[id] then
        copies[id] = setmetatable({ id = id, borrowed = borrowed }, { __index = tree })
        reader:translate(copies[id])
      end
      scope.inner, scope.use.tree = copies[id], id
    end
  end
end

---A Scope maps only to the board around it. So a port that a nested subtree maps to "{@key}" is
---handed down, under that name, by every Scope between it and the main tree.
---@param reader tickwood.XmlReader
---@param main tickwood.XmlTree
function subtrees.thread_root_keys(reader, main)
  local users, pending = {}, {}
  for _, scope in ipairs(reader.scopes) do
    users[scope.inner] = users[scope.inner] or {}
    table.insert(users[scope.inner], scope)
    for inner, outer in pairs(scope.mapping) do
      pending[#pending + 1] = outer:sub(1, 1) == "@" and { scope, inner, outer } or nil
    end
  end
  while pending[1] do
    local scope, inner, key = unpack(table.remove(pending))
    scope.mapping[inner] = scope.outer == main and key:sub(2) or key
    for _, user in ipairs(users[scope.outer] or {}) do
      if not user.mapping[key] then
        user.mapping[key], pending[#pending + 1] = key, { user, key, key }
      end
    end
    count_ports(reader, #(users[scope.outer] or {}), main.file.name)
  end
end

return subtrees
