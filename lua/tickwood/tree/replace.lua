-- Copies a tree with some of its nodes swapped, for node:Replace and tickwood.testing.
local arguments = require("tickwood.base.arguments")
local blame = require("tickwood.base.blame")
local description = require("tickwood.tree.description")
local kinds = require("tickwood.tree.kinds")
local suggest = require("tickwood.base.suggest")
blame.exempt()

local DEEPEST = 256
-- No name holds a zero byte, so it can mark where a whole path begins.
local START = "\0"
-- As in agent:Status, a whole path beats the end of one, and a name beats an unnamed node's label.
local BY_LABEL, BY_END, BY_WHOLE = 1, 2, 3

---@class tickwood.Replacer
---@field place string what was called
---@field wanted table<string, any> the stand-ins, by name or path
---@field convert? fun(kind: string, name: string, value: any): tickwood.Node
---@field openings table<string, boolean> the beginnings of those paths, such as "guard/"
---@field best table<string, integer> how well each has matched any node
---@field names table<string, boolean> for near matches
---@field done table<string, table<tickwood.Node, tickwood.Replaced>> by the ancestors that matter
---@field latest table<tickwood.Node, tickwood.Replaced>
---@field open table<table, boolean> the tables of trees that are being visited
---@field swaps? boolean false while it is only finding the best matches
local Replacer = {}
Replacer.__index = Replacer

---@alias tickwood.Replaced {node: tickwood.Node, count: integer}

-- A trail lists the ends of the ancestors' path that a wanted path begins with. It is all that the
-- result below depends on, so a node that stands in a million places is still visited only once.
function Replacer:extend(trail, name)
  local longer = {}
  for _, opening in ipairs(trail) do
    opening = opening .. name .. "/"
    longer[#longer + 1] = self.openings[opening] and opening or nil
  end
  longer[#longer + 1] = ""
  return longer
end

-- The longest of the wanted paths that this place answers to.
function Replacer:match(node, state, trail)
  local found
  local is_named = node.name or state
  for _, name in ipairs({ node.name or state or node.label or node.kind, state }) do
    self.names[name] = is_named or self.names[name]
    for _, opening in ipairs(trail) do
      local path, whole = (opening .. name):gsub("^%z", "")
      self.names[path] = is_named or self.names[path]
      if self.wanted[path] ~= nil then
        local rank = not is_named and BY_LABEL or whole > 0 and #opening > 1 and BY_WHOLE or BY_END
        self.best[path] = math.max(rank, self.best[path] or 0)
        found = rank == self.best[path] and #path >= #(found or "") and path or found
      end
    end
  end
  return found
end

-- For a stand-in such as `{fn = look}`.
function Replacer:with_functions(node, path, given)
  local kind, allowed = kinds.by_name[node.kind], {}
  for _, parameter in ipairs(kind and not kind.is_function and kind.parameters or {}) do
    allowed[parameter.name] = kinds.form(parameter) == "function" and parameter or nil
  end
  local place = ('%s: "%s"'):format(self.place, path)
  if not next(allowed) then
    blame.raise("%s has no function apart from itself; give a node or a function", place)
  end
  local copy = description.copy(node)
  for name, callback in pairs(arguments.options(place, given, allowed)) do
    if allowed[name].field == "tick" then
      copy.tick, copy.native = nil, nil
      description.set_callback(copy, callback)
    else
      copy[allowed[name].field] = callback
    end
  end
  return copy
end

function Replacer:stand_in(node, path, name, is_test)
  local value, kind = self.wanted[path], kinds.tests[node.kind] and "Condition" or "Action"
  if arguments.is_table(value) and type((next(value))) == "string" then
    return self:with_functions(node, path, value)
  elseif description.is_callback(value) then
    value = description.wrap(kind, value)
  elseif self.convert and not description.is_node(value) then
    value = self.convert(kind, name, value)
  end
  local title = ('the stand-in for "%s"'):format(path)
  local copy = description.copy(arguments.check(self.place, title, "node", value))
  if is_test then
    arguments.check(self.place, title, "test", copy)
  end
  copy.name = name
  -- Coverage does not count a test's stand-ins.
  copy.is_scripted = self.convert and true
  for index, modifier in ipairs(node.modifiers) do
    table.insert(copy.modifiers, index, modifier)
  end
  if node.modifiers[1] and copy.origin and copy.origin.modifiers > 0 then
    copy.origin = nil
  end
  return node.keys and copy:Keys(node.keys) or copy
end

local function shallow_copy(item)
  local copy = {}
  for key, value in pairs(item) do
    copy[key] = value
  end
  return copy
end

-- A loaded node remembers its file's entry and children, for Dump. That holds only if every swap
-- was among those children, and none in the parts that the loader or a Template put round them.
function Replacer:move_origin(origin, count)
  local moved = shallow_copy(origin)
  local function move(node)
    local result = self.latest[node] or { node = node, count = 0 }
    count = count - result.count
    return result.node
  end
  moved.inner = origin.inner and move(origin.inner)
  moved.children = origin.children and {}
  for index, child in ipairs(origin.children or {}) do
    moved.children[index] = child == origin.inner and moved.inner or move(child)
  end
  moved.size = count == 0 and origin.size or -1
  return moved
end

-- Visits the nodes that `node` holds. Returns it, or a copy if any was swapped; and how many were.
-- `beside` is the trail of a clean-up, which in an agent's paths stands next to its node.
function Replacer:below(node, trail, beside, depth)
  local copy, count = nil, 0
  local function visit(inner, state, is_test, own_trail)
    local result, swapped = self:visit(inner, state, is_test, own_trail or trail, depth + 1)
    local is_new = not rawequal(result, inner)
    count, copy = count + swapped, copy or is_new and description.copy(node) or nil
    return is_new and result
  end
  for list, field in pairs({ modifiers = "operand", transitions = "test" }) do
    for index, item in ipairs(node[list] or {}) do
      local is_test = item.is_test or field == "test"
      local result = description.is_node(item[field]) and visit(item[field], nil, is_test)
      if copy and result then
        copy[list][index] = shallow_copy(item)
        copy[list][index][field] = result
      end
    end
  end
  for index, modifier in ipairs(node.modifiers) do
    local result = modifier.cleanup and visit(modifier.cleanup, nil, nil, beside)
    if copy and result then
      copy.modifiers[index] = shallow_copy(modifier)
      copy.modifiers[index].cleanup = result
    end
  end
  -- One of a Subtree's trees may hold that Subtree, which is then left as it is.
  for _, name in
    ipairs(node.trees and not self.open[node.trees] and suggest.names(node.trees) or {})
  do
    self.open[node.trees] = true
    local result = visit(node.trees[name])
    self.open[node.trees] = nil
    if copy and result then
      copy.trees = shallow_copy(copy.trees)
      copy.trees[name] = result
    end
  end
  local test = description.is_node(node.operand) and visit(node.operand, nil, node.is_test)
  if copy and test then
    copy.operand = test
  end
  local own = count
  for index, child in ipairs(node.children) do
    local result = visit(child, node.states and node.states[index].name)
    if copy and result then
      copy.children[index] = result
    end
  end
  if copy and node.origin and (node.origin.children or node.origin.inner) then
    copy.origin = self:move_origin(node.origin, count - own)
  end
  return copy or node, count
end

local function has_cleanup(node)
  for _, modifier in ipairs(node.modifiers) do
    if modifier.cleanup then
      return true
    end
  end
  return false
end

function Replacer:visit(node, state, is_test, trail, depth)
  if depth > DEEPEST + 1 then
    blame.raise("%s: the tree is more than %d nodes deep; make it wider", self.place, DEEPEST)
  end
  local context = table.concat(trail, START) .. START .. (state or "") .. (is_test and START or "")
  local done = self.done[context] or {}
  self.done[context] = done
  if not done[node] then
    local name = node.name or state
    -- In an agent, a state's name goes to the OnHalt around its node.
    local is_wrapped = state and has_cleanup(node)
    local beside = is_wrapped and self:extend(trail, state) or trail
    local inside = name and self:extend(node.name and beside or trail, name) or trail
    local result, count = self:below(node, inside, beside, depth)
    local path = self:match(node, state, trail)
    path = is_wrapped and self:match(node, nil, beside) or path
    if path and self.swaps then
      result, count = self:stand_in(result, path, name or node.label or node.kind, is_test), 1
    end
    done[node] = { node = result, count = count }
  end
  self.latest[node] = done[node]
  return done[node].node, done[node].count
end

---@param place string what was called
---@param root tickwood.Node
---@param wanted table<string, any> stand-ins, by name or path
---@param convert? fun(kind: string, name: string, value: any): tickwood.Node for other values
---@return tickwood.Node
return function(place, root, wanted, convert)
  local self = { place = place, wanted = wanted, convert = convert, openings = {}, open = {} }
  self.best, self.names, self.done, self.latest = {}, {}, {}, {}
  setmetatable(self, Replacer)
  for path in pairs(wanted) do
    if type(path) ~= "string" then
      local form = "%s: give each stand-in under a name, as in {attack = node}, not under %s"
      blame.raise(form, place, arguments.show(path))
    end
    local opening = ""
    for name in path:gmatch("[^/]*/") do
      opening = opening .. name
      self.openings[opening], self.openings[START .. opening] = true, true
    end
  end
  self:visit(root, nil, false, { START, "" }, 1)
  for _, path in ipairs(suggest.names(wanted)) do
    if not self.best[path] then
      local hint = suggest.hint(path, self.names)
      hint = hint ~= "" and hint or suggest.hint(path:match("[^/]*$"), self.names)
      blame.raise("%s: there is no node %s to replace%s", place, arguments.show(path), hint)
    end
  end
  self.swaps, self.done = true, {}
  return description.copy((self:visit(root, nil, false, { START, "" }, 1)))
end
