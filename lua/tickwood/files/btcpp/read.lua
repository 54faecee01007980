-- Reads the XML of BehaviorTree.CPP and Groot, versions 3 and 4, into entries of Tickwood's format.
local limits = require("tickwood.files.limits")
local nodes = require("tickwood.files.btcpp.nodes")
local ports = require("tickwood.files.btcpp.ports")
local source = require("tickwood.files.source")
local suggest = require("tickwood.base.suggest")
local values = require("tickwood.files.values")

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

---@class tickwood.XmlReader
---@field load tickwood.Load
---@field trees table[] every <BehaviorTree> in order, and also by its ID
---@field models table<string, table> the elements of <TreeNodesModel>, by ID
---@field pending table[] the trees that are used, in the order met
---@field ports integer
---@field scopes table[] each SubTree's mapping, with the trees on its two sides
local Reader = {}
Reader.__index = Reader

local function place_of(file, element)
  return file.name .. ":" .. element.line
end

local function id_of(element)
  return CATEGORIES[element.tag] and element.attributes.ID or element.tag
end

local function walk(element, visit)
  for _, child in ipairs(element) do
    if not METADATA[child.tag] then
      visit(child)
      walk(child, visit)
    end
  end
end

function Reader:version_of(file, inherited)
  local stated = file.data.attributes.BTCPP_format
  local version = stated and stated:match("^%s*([34])%f[%D]")
  if stated and not version then
    local message = "BTCPP_format is %s, and only 3 and 4 can be read"
    self.load.problems:fatal(place_of(file, file.data), message, values.show(stated))
  end
  version = version or self.load.options.dialect or inherited
  if not version then
    version = "3"
    walk(file.data, function(element)
      version = ONLY_IN_4[id_of(element)] and "4" or version
      for name in pairs(element.attributes) do
        version = (ONLY_IN_4[name] or SCRIPTS[name]) and "4" or version
      end
    end)
  end
  return version
end

function Reader:add_tree(file, element, version)
  local id = element.attributes.ID or ("BehaviorTree_" .. #self.trees)
  local tree = { id = id, element = element, file = file, version = version }
  local other = self.trees[id]
  if other then
    local message = "the tree %s is also defined at %s; rename one"
    self.load.problems:add(
      place_of(file, element),
      message,
      values.show(id),
      place_of(other.file, other.element)
    )
  else
    self.trees[#self.trees + 1], self.trees[id] = tree, tree
  end
end

function Reader:include(file, element, version)
  local place, attributes = place_of(file, element), element.attributes
  if attributes.ros_pkg then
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
  local root = file.data
  if file.syntax ~= "xml" or root.tag ~= "root" then
    local found = file.syntax == "xml"
      and "its outermost element is <" .. root.tag .. ">, not <root>"
    self.load.problems:fatal(
      file.name,
      "this is not a BehaviorTree.CPP file: %s",
      found or "it is JSON"
    )
  end
  local version = self:version_of(file, inherited)
  for _, element in ipairs(root) do
    if element.tag == "BehaviorTree" then
      self:add_tree(file, element, version)
    elseif element.tag == "include" then
      self:include(file, element, version)
    elseif element.tag == "TreeNodesModel" then
      for _, model in ipairs(element) do
        self.models[id_of(model)] = model
      end
    end
  end
end

---Without a word from the file or the caller, the main tree is the only one that no other uses.
function Reader:unused_trees(file)
  local used, own, all = {}, {}, {}
  for _, tree in ipairs(self.trees) do
    walk(tree.element, function(element)
      used[id_of(element)] = used[id_of(element)] or id_of(element) ~= tree.id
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
  local problems, named = self.load.problems, file.data.attributes.main_tree_to_execute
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

---Parts an element's attributes into ports and scripts. Other names with "_" belong to editors.
local function attributes_of(element)
  local given, scripts = {}, {}
  for name, value in pairs(element.attributes) do
    if SCRIPTS[name] then
      scripts[name] = value:find("%S") and value ~= IDLE_SCRIPTS[name] and value or nil
    elseif name ~= "name" and name ~= "ID" and name:sub(1, 1) ~= "_" then
      given[name] = ports.key(value) == "=" and "{" .. name .. "}" or value
    end
  end
  return given, scripts
end

function Reader:flag(place, element, name)
  local text = element.attributes[name]
  local flag = ports.convert.boolean(text or "false")
  if flag == nil and text ~= "" then
    self.load.problems:add(place, "%s must be true or false, got %s", name, values.show(text))
  end
  return flag
end

---Defaults and root keys are copied to each use of a subtree, so they are counted as nodes are.
function Reader:count_ports(count, place)
  self.ports = self.ports + count
  if self.ports > limits.NODES then
    self.load.problems:fatal(place, "its subtrees have more than the limit of 1,000,000 ports")
  end
end

function Reader:add_defaults(id, given, place)
  self:count_ports(#(self.models[id] or {}), place)
  for _, port in ipairs(self.models[id] or {}) do
    local name, default = port.attributes.name, port.attributes.default
    if name and default and default ~= "" and not given[name] then
      given[name] = ports.key(default) == "=" and "{" .. name .. "}" or default
    end
  end
end

local function literal(text)
  return text:find("^%s*[-+.%d]") and not text:find("[xX]") and values.number(text) or text
end

---A subtree gets a Scope for its blackboard.
function Reader:subtree(tree, element, given, place)
  local id = id_of(element)
  local inner = self:use(self.trees[id])
  if self:flag(place, element, "__shared_blackboard") then
    return inner
  end
  local shares = self:flag(place, element, "_autoremap") or self:flag(place, element, "__autoremap")
  local is_old = tree.version == "3" and element.tag ~= "SubTreePlus"
  if tree.version == "4" and not shares then
    self:add_defaults(id, given, place)
  end
  local mapping, locals, hidden = {}, {}, {}
  for name, value in pairs(given) do
    mapping[name] = ports.key(value) or is_old and value ~= "" and value or nil
    if not (mapping[name] or is_old) then
      locals[name], hidden[name] = tree.version == "4" and literal(value) or value, "_" .. name
    end
  end
  if next(locals) then
    inner = { type = "btcpp.Locals", args = locals, child = inner }
    -- A Scope that shares keeps only the keys that begin with "_" to itself.
    inner = shares and { type = "Scope", mapping = hidden, unmapped = "share", child = inner }
      or inner
  end
  self.scopes[#self.scopes + 1] = { mapping = mapping, outer = tree, inner = self.trees[id] }
  return {
    type = "Scope",
    name = id,
    mapping = mapping,
    unmapped = shares and "share" or nil,
    child = inner,
  }
end

function Reader:children(tree, element)
  local children = {}
  for _, child in ipairs(element) do
    children[#children + 1] = not METADATA[child.tag] and self:node(tree, child) or nil
  end
  return children[1] and children or nil
end

function Reader:node(tree, element)
  local load, place, id = self.load, place_of(tree.file, element), id_of(element)
  local given, scripts = attributes_of(element)
  local is_subtree = element.tag == "SubTree" or element.tag == "SubTreePlus"
  local is_builtin = nodes[id] and not nodes[id].internal and not is_subtree
  local spec
  if CATEGORIES[element.tag] and not element.attributes.ID then
    load.problems:add(place, "<%s> needs an ID", element.tag)
    spec = { type = "Sequencer", children = self:children(tree, element) }
  elseif
    self.trees[id]
    and (is_subtree or not (is_builtin or id == tree.id or element[1] or rawget(load.leaves, id)))
  then
    spec = self:subtree(tree, element, given, place)
    if self:children(tree, element) then
      load.problems:add(place, "a SubTree takes no children; put them in its <BehaviorTree>")
    end
  elseif is_builtin then
    spec =
      { type = (tree.version == "3" and "btcpp3." or "btcpp.") .. id, args = next(given) and given }
    spec.children = self:children(tree, element)
  else
    spec = { leaf = id, ports = next(given) and given, children = self:children(tree, element) }
    local category = CATEGORIES[element.tag] and element or self.models[id] or element
    spec.type = category.tag == "Condition" and not spec.children and "Condition" or nil
  end
  local name = element.attributes.name
  spec.name, load.places[spec] = name ~= "" and name or spec.name, place
  if next(scripts) then
    spec = { type = "btcpp.Conditions", args = scripts, child = spec }
    load.places[spec] = place
  end
  return spec
end

function Reader:translate(tree)
  local place, roots = place_of(tree.file, tree.element), self:children(tree, tree.element)
  if not roots then
    self.load.problems:add(place, "%s is an empty tree: it has no nodes", values.show(tree.id))
  elseif roots[2] then
    local message = "the tree %s has %d roots; put them in a Sequence"
    self.load.problems:add(place, message, values.show(tree.id), #roots)
  end
  local root = roots and not roots[2] and roots[1] or { type = "Sequencer", children = roots }
  self.load.trees[tree.id] = { root = root, place = place }
end

---A Scope maps only to the board around it. So a port that a nested subtree maps to "{@key}" is
---handed down, under that name, by every Scope between it and the main tree.
function Reader:thread_root_keys(main)
  local users, pending = {}, {}
  for _, scope in ipairs(self.scopes) do
    users[scope.inner] = users[scope.inner] or {}
    table.insert(users[scope.inner], scope)
    for inner, outer in pairs(scope.mapping) do
      pending[#pending + 1] = outer:sub(1, 1) == "@" and { scope, inner, outer } or nil
    end
  end
  while pending[1] do
    local scope, inner, key = (table.unpack or unpack)(table.remove(pending))
    scope.mapping[inner] = scope.outer == main and key:sub(2) or key
    for _, user in ipairs(users[scope.outer] or {}) do
      if not user.mapping[key] then
        user.mapping[key], pending[#pending + 1] = key, { user, key, key }
      end
    end
    self:count_ports(#(users[scope.outer] or {}), main.file.name)
  end
end

---@param load tickwood.Load
---@param file tickwood.Source
---@return any root
---@return string place
return function(load, file)
  local reader = setmetatable(
    { load = load, trees = {}, models = {}, pending = {}, scopes = {}, ports = 0 },
    Reader
  )
  load.builtins = nodes
  reader:gather(file)
  local main = reader:main_tree(file)
  local root = reader:use(main)
  for _, tree in ipairs(reader.pending) do
    reader:translate(tree)
  end
  reader:thread_root_keys(main)
  return root, file.name
end
