-- Reads the XML of BehaviorTree.CPP and Groot, versions 3 and 4, into entries of Tickwood's format.
local limits = require("tickwood.files.limits")
local nodes = require("tickwood.files.btcpp.nodes")
local ports = require("tickwood.files.btcpp.ports")
local source = require("tickwood.files.source")
local subtrees = require("tickwood.files.btcpp.subtrees")
local suggest = require("tickwood.base.suggest")
local values = require("tickwood.files.values")

local unpack = table.unpack or unpack

local CATEGORIES = values.set("Action Condition Control Decorator SubTree SubTreePlus")
local METADATA = values.set("MetadataFields Metadata")
local SCRIPTS =
  values.set("_failureIf _successIf _skipIf _while _onSuccess _onFailure _onHalted _post")
-- Editors write these on every node, and they change nothing.
local IDLE_SCRIPTS =
  { _failureIf = "false", _successIf = "false", _skipIf = "false", _while = "true" }
local ONLY_IN_4 = values.set([[
  AsyncFallback AsyncSequence LoopBool LoopDouble LoopInt LoopString ParallelAll Precondition RunOnce
  Script ScriptCondition SequenceWithMemory SkipUnlessUpdated TryCatch UnsetBlackboard WaitValueUpdate
  WasEntryUpdated _autoremap success_count failure_count
]])

-- The type of each built-in node, by version.
local TYPES = { ["3"] = {}, ["4"] = {} }
for name, definition in pairs(nodes) do
  if not definition.internal then
    TYPES["3"][name], TYPES["4"][name] = "btcpp3." .. name, "btcpp." .. name
  end
end

local SUBTREES = values.set("SubTree SubTreePlus")
local SCRIPTED = values.set("Script ScriptCondition Precondition")
local UNDERSCORE, NONE = ("_"):byte(), {}
local MOST_OUTPUTS = 256

---A <BehaviorTree>. Elements go by their numbers in the file's document.
---@class tickwood.XmlTree
---@field id string
---@field file tickwood.Source
---@field number integer
---@field place string
---@field version "3"|"4"
---@field is_used? boolean
---@field unsets? string[] the keys of its UnsetBlackboard nodes
---@field borrowed? table<string, boolean> those of them that are its parent's

---@class tickwood.XmlReader
---@field load tickwood.Load
---@field files tickwood.Source[]
---@field trees table<integer|string, tickwood.XmlTree> in order, and also by ID
---@field models table<string, {tag: string, defaults: table<string, string>}> by ID
---@field pending tickwood.XmlTree[] the trees that are used, in the order met
---@field count integer of nodes
---@field ports integer
---@field has_calls? boolean whether any tree uses one
---@field given table[] each node's ports
---@field scripted table[] the entries whose scripts may assign
---@field scopes tickwood.XmlScope[]
local Reader = {}
Reader.__index = Reader

---Steps through an element's children, giving the number and then what `element` does.
local function children_of(document, parent)
  local _, _, stop = document:element(parent)
  local following = parent + 1
  return function()
    local number = following
    if number < stop then
      local tag, line, after, id, name, attributes = document:element(number)
      following = after
      return number, tag, line, id, name, attributes or NONE
    end
  end
end

---Gives `visit` the type and attributes of everything below an element, until it returns true.
local function search(document, parent, visit)
  local _, _, stop = document:element(parent)
  local number = parent + 1
  while number < stop do
    local tag, _, after, id, _, attributes = document:element(number)
    if not METADATA[tag] and visit(CATEGORIES[tag] and id or tag, attributes or NONE) then
      return true
    end
    number = METADATA[tag] and after or number + 1
  end
  return false
end

local function needs_version_4(id, attributes)
  for name in pairs(attributes) do
    if ONLY_IN_4[name] or SCRIPTS[name] then
      return true
    end
  end
  return ONLY_IN_4[id]
end

function Reader:version_of(file, inherited)
  local _, line, _, _, _, attributes = file.data:element(1)
  local stated = attributes and attributes.BTCPP_format
  local version = stated and stated:match("^%s*([34])%f[%D]")
  if stated and not version then
    local message = "BTCPP_format is %s, and only 3 and 4 can be read"
    self.load.problems:fatal(file.name .. ":" .. line, message, values.show(stated))
  end
  version = version or self.load.options.dialect or inherited
  return version or search(file.data, 1, needs_version_4) and "4" or "3"
end

function Reader:add_tree(file, number, place, id, version)
  id = id or ("BehaviorTree_" .. #self.trees)
  local tree = self.trees[id]
  if tree then
    local message = "the tree %s replaces the one at %s; to keep both, rename one"
    self.load.problems:warn(place, message, values.show(id), tree.place)
  else
    tree = { id = id, file = file, number = number, place = place, version = version }
    self.trees[#self.trees + 1], self.trees[id] = tree, tree
  end
  tree.file, tree.number, tree.place, tree.version = file, number, place, version
end

function Reader:add_models(document, parent)
  for number, tag, _, id in children_of(document, parent) do
    local defaults = {}
    for _, _, _, _, name, attributes in children_of(document, number) do
      if name and attributes.default ~= "" then
        defaults[name] = defaults[name] or attributes.default
      end
    end
    self.models[CATEGORIES[tag] and id or tag] = { tag = tag, defaults = defaults }
  end
end

function Reader:include(file, place, attributes, version)
  if attributes.ros_pkg and not (attributes.path or ""):find("^/") then
    self.load.problems:add(
      place,
      "an include by ros_pkg needs ROS; give a path from this file instead"
    )
  elseif not attributes.path then
    self.load.problems:add(place, "<include> needs a path")
  else
    source.include(self.load, place, attributes.path, { file.directory }, function(included, is_new)
      return is_new and self:gather(included, version)
    end)
  end
end

function Reader:gather(file, inherited)
  local outermost = file.syntax == "xml" and file.data:element(1)
  if outermost ~= "root" then
    local found = outermost and "its outermost element is <" .. outermost .. ">, not <root>"
    self.load.problems:fatal(
      file.name,
      "this is not a BehaviorTree.CPP file: %s",
      found or "it is JSON"
    )
  end
  self.files[#self.files + 1] = file
  local version = self:version_of(file, inherited)
  -- Includes come first wherever they stand, so that a file's own trees replace theirs.
  for _, tag, line, _, _, attributes in children_of(file.data, 1) do
    if tag == "include" then
      self:include(file, file.name .. ":" .. line, attributes, version)
    end
  end
  for number, tag, line, id in children_of(file.data, 1) do
    if tag == "BehaviorTree" then
      self:add_tree(file, number, file.name .. ":" .. line, id, version)
    elseif tag == "TreeNodesModel" then
      self:add_models(file.data, number)
    end
  end
end

---Without a word from the file or the caller, the main tree is the only one that no other uses.
function Reader:unused_trees(file)
  local used, own, all = {}, {}, {}
  for _, tree in ipairs(self.trees[2] and self.trees or NONE) do
    search(tree.file.data, tree.number, function(id)
      used[id] = used[id] or self.trees[id] and id ~= tree.id
    end)
  end
  for _, tree in ipairs(self.trees) do
    if not used[tree.id] then
      all[#all + 1], own[#own + 1] = tree, tree.file == file and tree or nil
    end
  end
  return own[1] and own or all[1] and all or { self.trees[1] }
end

function Reader:main_tree(file)
  local problems = self.load.problems
  local named = (select(6, file.data:element(1)) or NONE).main_tree_to_execute
  if not self.trees[1] then
    problems:raise()
    local what = next(self.models) and "a palette of node types (<TreeNodesModel>)"
      or "an empty project"
    problems:fatal(file.name, "this is %s, and holds no tree", what)
  end
  local wanted, ids = self.load.options.tree or named ~= "" and named, values.keys(self.trees)
  local found = wanted and { self.trees[wanted] } or self:unused_trees(file)
  if not found[1] then
    local message = "there is no tree %s (it has: %s)%s"
    problems:fatal(
      file.name,
      message,
      values.show(wanted),
      table.concat(ids, ", "),
      suggest.hint(wanted, ids)
    )
  elseif found[2] then
    local message = "it holds several trees (%s); pick one with `tree`, or set main_tree_to_execute"
    problems:fatal(file.name, message, table.concat(ids, ", "))
  end
  return found[1]
end

function Reader:use(tree)
  if not tree.is_used then
    self.pending[#self.pending + 1], tree.is_used = tree, true
  end
  return { tree = tree.id }
end

---Takes the scripts out of a node's attributes, and leaves its ports. Other names with "_" belong
---to editors.
local function part_attributes(attributes, id, is_subtree)
  local scripts
  for name, value in pairs(attributes) do
    if name:byte() == UNDERSCORE then
      attributes[name] = nil
      if SCRIPTS[name] and value:find("%S") and value ~= IDLE_SCRIPTS[name] then
        scripts = scripts or {}
        scripts[name] = value
      end
    elseif
      value == "=" and not (is_subtree or id == "SetBlackboard") or ports.is_own_name(value)
    then
      attributes[name] = "{" .. name .. "}"
    end
  end
  return next(attributes) and attributes, scripts
end

function Reader:children(tree, number, stop)
  -- A list with room for eight is spared four steps of growth.
  local children = stop - number >= 8 and { nil, nil, nil, nil, nil, nil, nil, nil } or {}
  local count = 0
  while number < stop do
    local child
    child, number = self:node(tree, number)
    if child then
      count = count + 1
      children[count] = child
    end
  end
  return count > 0 and children or nil
end

local function note_unset(tree, spec)
  local key = spec.args.key
  if key and tree.borrowed then
    spec.input = tree.borrowed[key] and { key }
  elseif key and not ports.key(key) then
    tree.unsets = tree.unsets or {}
    tree.unsets[#tree.unsets + 1] = key
  end
end

---The tree that an element calls: by a SubTree's ID, or by a name that means nothing else.
function Reader:callee(tree, id, is_subtree, children)
  local is_other = TYPES[tree.version][id]
    or id == tree.id
    or children
    or rawget(self.load.leaves, id)
  return (is_subtree or not is_other) and self.trees[id] or nil
end

---Returns an element's entry, or nil if it is no node, and the number of the next.
function Reader:node(tree, number)
  local file = tree.file
  local tag, line, after, id, name, given, has_marks = file.data:element(number)
  if METADATA[tag] then
    return nil, after
  elseif not CATEGORIES[tag] then
    id = tag
  end
  local where, is_subtree = file.name, SUBTREES[tag]
  local children, callee, scripts, spec
  if after > number + 1 then
    children = self:children(tree, number + 1, after)
  end
  if self.trees[id] then
    callee = self:callee(tree, id, is_subtree, children)
  end
  if has_marks then
    given, scripts = part_attributes(given, id, is_subtree or callee)
  end
  if given then
    self.given[#self.given + 1] = given
  end
  if name == "" then
    name = nil
  end
  local builtin = TYPES[tree.version][id]
  if callee then
    spec, self.has_calls = subtrees.call(self, tree, number, callee, given or {}), true
    spec.name, spec.where, spec.line = name or spec.name, where, line
    if children then
      local message = "a SubTree takes no children; put them in its <BehaviorTree>"
      self.load.problems:add(where .. ":" .. line, message)
    end
  elseif builtin and not is_subtree then
    spec =
      { type = builtin, name = name, where = where, line = line, args = given, children = children }
    if given and has_marks and SCRIPTED[id] then
      self.scripted[#self.scripted + 1] = spec
    elseif given and id == "UnsetBlackboard" then
      note_unset(tree, spec)
    end
  elseif id then
    -- Most need only four fields, and a table of five takes the room of eight.
    spec = (given or children)
        and {
          leaf = id,
          name = name,
          where = where,
          line = line,
          ports = given,
          children = children,
        }
      or { leaf = id, name = name, where = where, line = line }
    if
      (CATEGORIES[tag] and tag or (self.models[id] or NONE).tag) == "Condition" and not children
    then
      spec.type = "Condition"
    end
  else
    self.load.problems:add(where .. ":" .. line, "<%s> needs an ID", tag)
    spec = { type = "Sequencer", children = children, where = where, line = line }
  end
  if scripts then
    spec = { type = "btcpp.Conditions", args = scripts, child = spec, where = where, line = line }
    self.scripted[#self.scripted + 1] = spec
  end
  return spec, after
end

---Counts a tree's nodes before any is made. Metadata is rare, so the elements say enough at first.
function Reader:count_nodes(tree, stop)
  local size = stop - tree.number - 1
  if self.count + size > limits.NODES then
    size = 0
    search(tree.file.data, tree.number, function()
      size = size + 1
      return size > limits.NODES
    end)
  end
  self.count = self.count + size
  if self.count > limits.NODES then
    self.load.problems:fatal(tree.place, "%s", limits.TOO_LARGE)
  end
end

function Reader:translate(tree)
  local _, _, stop = tree.file.data:element(tree.number)
  self:count_nodes(tree, stop)
  local place, roots = tree.place, self:children(tree, tree.number + 1, stop)
  if not roots then
    self.load.problems:add(place, "%s is an empty tree: it has no nodes", values.show(tree.id))
  elseif roots[2] then
    local message = "the tree %s has %d roots; put them in a Sequence"
    self.load.problems:add(place, message, values.show(tree.id), #roots)
  end
  local root = roots and not roots[2] and roots[1] or { type = "Sequencer", children = roots }
  self.load.trees[tree.id] = { root = root, place = place }
end

---The keys that any port names, on either side of a SubTree.
function Reader:port_keys()
  local keys = {}
  for _, given in ipairs(self.given) do
    for _, value in pairs(given) do
      keys[(ports.key(value) or ""):match("^@?(.*)")] = true
    end
  end
  for _, scope in ipairs(self.scopes) do
    for inner in pairs(scope.mapping) do
      keys[inner] = true
    end
  end
  return keys
end

---A port makes its key's entry when the tree is built, so a script may assign to it with "=".
function Reader:note_entries()
  local entries
  for _, spec in ipairs(self.scripted) do
    local assigned
    for _, script in pairs(spec.args) do
      for key, bare in script:gmatch("%f[%w_@](@?([%a_][%w_]*))%s*=[^=]") do
        entries, assigned = entries or self:port_keys(), assigned or {}
        assigned[key] = entries[bare]
      end
    end
    local keys = assigned and values.keys(assigned) or NONE
    spec.output = keys[1] and { unpack(keys, 1, math.min(#keys, MOST_OUTPUTS)) }
  end
end

---@param load tickwood.Load
---@param file tickwood.Source
---@return any root
---@return string place
---@return boolean? stands_alone whether the root uses no other tree
return function(load, file)
  local reader = { load = load, count = 0, ports = 0, files = {}, trees = {}, models = {} }
  reader.pending, reader.given, reader.scripted, reader.scopes = {}, {}, {}, {}
  setmetatable(reader, Reader)
  load.builtins = nodes
  reader:gather(file)
  local main = reader:main_tree(file)
  local root = reader:use(main)
  for _, tree in ipairs(reader.pending) do
    reader:translate(tree)
  end
  subtrees.protect_borrowed(reader)
  reader:note_entries()
  subtrees.thread_root_keys(reader, main)
  for _, each in ipairs(reader.files) do
    each.data:close()
  end
  return root, file.name, main.file == file and not reader.has_calls
end
