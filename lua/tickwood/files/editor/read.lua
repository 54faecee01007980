-- Reads the JSON of behavior3editor, which behavior3lua and behavior3-ts run, into entries of
-- Tickwood's format.
local description = require("tickwood.tree.description")
local limits = require("tickwood.files.limits")
local nodes = require("tickwood.files.editor.nodes")
local parse = require("tickwood.files.script.parse")
local source = require("tickwood.files.source")
local values = require("tickwood.files.values")

local given, next, type = values.given, next, type

local GRAMMARS = {
  b3lua = require("tickwood.files.script.lua").grammar,
  b3ts = require("tickwood.files.script.js").grammar,
}
local ONLY_IN = {
  b3lua = values.set(
    "AlwaysFail Clear Cmp Random RepeatUntilFailure RepeatUntilSuccess WaitForCount"
  ),
  b3ts = values.set([[
    AlwaysFailure AlwaysRunning Assert JustFailure JustSuccess Math Race RetryUntilFailure
    RetryUntilSuccess Switch WaitForEvent Watchdog
  ]]),
}
-- A subtree's path starts at the workspace, which is the file's folder or one above it.
local MOST_FOLDERS_UP = 8
local NONE = {}

---@class tickwood.EditorReader
---@field load tickwood.Load
---@field directories string[]
---@field builtins table[] the entries whose type still lacks its family
---@field votes table<string, integer> the signs of each runtime
---@field expressions table<string, boolean> those that have been given their vote
---@field handlers table[] the children of Listen and Delay
---@field count integer
local Reader = {}
Reader.__index = Reader

---Several files' `$override` may apply to a node. The outermost has the last word.
local function overridden(node, scope)
  local id = node["$id"]
  while id and scope do
    local changes = scope.overrides[id]
    if values.is_object(changes) then
      local merged, args = {}, {}
      for _, layer in ipairs({ node, changes }) do
        for field, value in pairs(layer) do
          merged[field] = value
        end
        for name, value in pairs(values.object(layer.args)) do
          args[name] = value
        end
      end
      merged.args, merged.children, merged.path = args, node.children, node.path
      node = merged
    end
    scope = scope.outer
  end
  return node
end

local function keys_of(list)
  if not (list and values.is_list(list)) then
    return list and given(list) or nil
  end
  local keys, is_used = {}, false
  for index = 1, #list do
    keys[index] = given(list[index]) or ""
    is_used = is_used or keys[index] ~= ""
  end
  return is_used and keys or nil
end

---Whether both runtimes surely read it: a key compared with a number, as most expressions are.
local function is_common(expression)
  return expression:find("^[%a_][%w_.]* *[<>=]=? *%d+$") ~= nil
end

local function is_read_by(grammar, expression)
  return (pcall(parse, grammar, expression, function(statement)
    return statement.op
  end))
end

function Reader:vote(node, args)
  local name, votes = node.name, self.votes
  if (name == "Check" or name == "Calculate") and type(args.value) == "string" then
    if not (self.expressions[args.value] or is_common(args.value)) then
      for family, grammar in pairs(GRAMMARS) do
        votes[family] = votes[family] - (is_read_by(grammar, args.value) and 0 or limits.NODES)
      end
      self.expressions[args.value] = true
    end
  elseif ONLY_IN.b3lua[name] or ONLY_IN.b3ts[name] then
    local family = ONLY_IN.b3lua[name] and "b3lua" or "b3ts"
    votes[family] = votes[family] + 1
  end
  if node.name == "Log" and args.level then
    self.votes.b3ts = self.votes.b3ts + 1
  end
end

function Reader:subtree(node, place, file, scope, depth)
  local directories = { self.directories[1], file.directory }
  for index = 2, #self.directories do
    directories[index + 1] = self.directories[index]
  end
  return source.include(self.load, place, node.path, directories, function(included)
    scope.trees[included] = scope.trees[included] or self:tree(included, scope, depth)
    return scope.trees[included]
  end)
end

function Reader:children(listed, spec, file, scope, depth)
  local children, count = {}, 0
  if self.count + values.unread(listed) > limits.NODES then
    self.load.problems:fatal(file.name, "%s", limits.TOO_LARGE)
  elseif values.is_list(listed) then
    for index = 1, #listed do
      local child = self:node(listed[index], file, scope, depth + 1)
      if child then
        count = count + 1
        children[count] = child
      end
    end
  elseif given(listed) and next(values.is_object(listed) and listed or { true }) then
    local message = "children must be a list, got %s"
    self.load.problems:add(description.where(spec), message, values.show(listed))
  end
  return children
end

function Reader:cases(spec, children)
  local parts = {}
  for _, case in ipairs(children) do
    if case.type == "Case" and case.children and case.children[2] then
      parts[#parts + 1] = case.children[1]
      parts[#parts + 1] = case.children[2]
    else
      self.load.problems:add(
        description.where(spec),
        "each child of a Switch must be a Case, with a condition and a body"
      )
    end
  end
  return parts
end

---Turns the entry of a leaf into that of the built-in node of its name.
function Reader:adapt(spec, children)
  local name = spec.leaf
  spec.type, spec.leaf, self.builtins[#self.builtins + 1] = name, nil, spec
  if name == "Switch" then
    return self:cases(spec, children)
  elseif name == "Listen" or name == "Delay" then
    self.handlers[#self.handlers + 1] = children[1] or { type = "Succeed" }
    spec.args = values.copy(spec.args or {})
    spec.args.handler = #self.handlers
  end
  -- The runtimes never reach the children that a node has no use for.
  while #children > nodes[name].max do
    children[#children] = nil
  end
  return children
end

---Returns nil for a node that is disabled.
function Reader:node(node, file, scope, depth)
  local load, count = self.load, self.count + 1
  self.count = count
  if depth > limits.DEPTH or count > limits.NODES then
    load.problems:fatal(
      file.name,
      "%s",
      depth > limits.DEPTH and limits.TOO_DEEP or limits.TOO_LARGE
    )
  elseif not values.is_object(node) then
    load.problems:add(file.name, "a node must be an object, got %s", values.show(node))
    return nil
  end
  node = scope.outer and overridden(node, scope) or node
  local id, name, listed, path = node.id, node.name, node.children, node.path
  local builtin, id_type = nodes[name], type(id)
  name = (builtin or type(name) == "string") and name or nil
  -- The fields that are still to come are named so that the table has room for them.
  local spec = (builtin or node.args)
      and { leaf = name, where = file.name, file_id = id, type = nil, args = nil }
    or { leaf = name, where = file.name, file_id = id }
  if id_type ~= "number" and id_type ~= "string" then
    spec.where, spec.file_id = file.name .. ": node " .. (name or "?"), nil
  end
  if node.disabled == true and depth > 1 then
    return nil
  elseif
    path
    and type(path) == "string"
    and path ~= ""
    and not (values.is_list(listed) and listed[1])
  then
    return self:subtree(node, description.where(spec), file, scope, depth) or { type = "Succeed" }
  elseif not name then
    load.problems:add(description.where(spec), "it has no name")
    return { type = "Succeed" }
  end
  local args = node.args
  if args and values.is_object(args) and next(args) then
    spec.args = args
  else
    args = NONE
  end
  if node.input or node.output then
    spec.input, spec.output = keys_of(node.input), keys_of(node.output)
  end
  local children = listed and self:children(listed, spec, file, scope, depth) or NONE
  -- behavior3lua has no Listen, so one without an event is a game's own.
  local is_builtin = builtin
    and not builtin.internal
    and not (name == "Listen" and args.event == nil)
  if is_builtin and rawget(load.leaves, name) == nil then
    self:vote(node, args)
    children = self:adapt(spec, children)
  end
  if children[1] then
    spec.children = children
  end
  return spec
end

function Reader:tree(file, outer, depth)
  if file.syntax ~= "json" or not values.is_object(file.data.root) then
    self.load.problems:add(file.name, "this is not a behavior3editor tree: it has no root")
    return nil
  end
  local overrides = values.object(file.data["$override"] or file.data.overrides)
  local scope = next(overrides) and { overrides = overrides, outer = outer, trees = {} } or outer
  if file.data.root["$id"] then
    self.votes.b3ts = self.votes.b3ts + 1
  end
  return self:node(file.data.root, file, scope, depth)
end

---@param load tickwood.Load
---@param file tickwood.Source
---@return any root
---@return string place
return function(load, file)
  local wanted, dialect = load.options.tree, load.options.dialect
  if wanted and wanted ~= file.data.name then
    local message = "there is no tree %s; the file holds only %s"
    load.problems:fatal(file.name, message, values.show(wanted), values.show(file.data.name))
  end
  local reader = { load = load, directories = {}, builtins = {}, handlers = {}, count = 0 }
  reader.votes, reader.expressions = { b3lua = 0, b3ts = 0 }, {}
  for up = 0, MOST_FOLDERS_UP do
    reader.directories[up + 1] = file.directory .. ("../"):rep(up)
  end
  load.builtins = nodes
  local root = setmetatable(reader, Reader):tree(file, { overrides = {}, trees = {} }, 1)
  if reader.handlers[1] then
    table.insert(reader.handlers, 1, root)
    root = { type = "Host", children = reader.handlers }
    reader.builtins[#reader.builtins + 1] = root
  end
  local family = dialect and "b3" .. dialect
    or reader.votes.b3ts > reader.votes.b3lua and "b3ts"
    or "b3lua"
  local types = {}
  for index = 1, #reader.builtins do
    local spec = reader.builtins[index]
    types[spec.type] = types[spec.type] or family .. "." .. spec.type
    spec.type = types[spec.type]
  end
  return root, file.name
end
