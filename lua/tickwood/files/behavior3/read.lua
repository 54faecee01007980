-- Reads Behavior3's JSON, a tree or a project, into entries of Tickwood's format.
local description = require("tickwood.tree.description")
local limits = require("tickwood.files.limits")
local nodes = require("tickwood.files.behavior3.nodes")
local suggest = require("tickwood.base.suggest")
local values = require("tickwood.files.values")

local given, next, type = values.given, next, type

local NONE = {}
local TYPES = {}
for name in pairs(nodes) do
  TYPES[name] = "b3." .. name
end

---@class tickwood.Behavior3Reader
---@field load tickwood.Load
---@field file tickwood.Source
---@field trees table[] in order, and also by id
---@field categories table<string, any> of the custom nodes
---@field count integer of entries
---@field pending table[] the trees that are used, in the order met
local Reader = {}
Reader.__index = Reader

local function list_of(value)
  return values.is_list(value) and value or NONE
end

function Reader:add_categories(holder)
  for _, custom in ipairs(list_of(holder.custom_nodes)) do
    if values.is_object(custom) and type(custom.name) == "string" then
      self.categories[custom.name] = custom.category
    end
  end
end

function Reader:add_tree(data)
  local id = type(data.id) == "string" and data.id or "tree " .. #self.trees + 1
  local title = type(data.title) == "string" and data.title ~= "" and data.title or id
  if values.unread(data.nodes) > limits.NODES then
    self.load.problems:fatal(self.file.name, "%s", limits.TOO_LARGE)
  end
  local tree =
    { id = id, title = title, data = data, entries = {}, nodes = values.object(data.nodes) }
  -- Some exporters list the nodes, each with its id.
  for _, node in ipairs(list_of(data.nodes)) do
    tree.nodes[tostring(values.object(node).id)] = node
  end
  tree.place = ("%s: tree %s"):format(self.file.name, values.show(title))
  self.trees[#self.trees + 1], self.trees[id] = tree, self.trees[id] or tree
  self:add_categories(data)
end

function Reader:main_tree(project)
  local wanted, titles, matches = self.load.options.tree, {}, {}
  for index, tree in ipairs(self.trees) do
    titles[index], matches[#matches + 1] = tree.title, tree.title == wanted and tree or nil
  end
  ---@type any
  local main = self.trees[wanted] or not matches[2] and matches[1]
  if not wanted then
    main = type(project.selectedTree) == "string" and self.trees[project.selectedTree]
      or not self.trees[2] and self.trees[1]
  end
  if main then
    return main
  end
  local problems, name, listed = self.load.problems, self.file.name, table.concat(titles, ", ")
  if not self.trees[1] then
    problems:fatal(name, "this is an empty project: it holds no tree")
  elseif matches[2] then
    local message = "several trees have the title %s; pick one by its id, such as %s or %s"
    problems:fatal(name, message, values.show(wanted), matches[1].id, matches[2].id)
  elseif wanted then
    local hint = suggest.hint(wanted, titles)
    problems:fatal(name, "there is no tree %s (it has: %s)%s", values.show(wanted), listed, hint)
  end
  problems:fatal(name, "it holds several trees (%s); pick one with `tree`", listed)
end

function Reader:use(tree)
  if not tree.is_used then
    self.pending[#self.pending + 1], tree.is_used = tree, true
  end
  return { tree = tree.id }
end

---In Adobe's fork, "{{key}}" is one of the tree's.
local function merge(merged, properties, tree)
  if not values.is_object(properties) then
    return merged
  end
  for name, value in next, properties do
    local key = type(value) == "string" and value:match("^{{(.*)}}$")
    merged = merged or {}
    merged[name] = key and values.object(tree.data.properties)[key] or value
  end
  return merged
end

---The runtimes differ on two nodes.
function Reader:in_dialect(spec, name)
  local dialect, args = self.load.options.dialect, spec.args
  if name == "Limiter" and (dialect == "js" or dialect == "python") then
    spec.type, spec.args = "Sequencer", nil
  elseif name == "MaxTime" and dialect == "python" and args and values.number(args.maxTime) then
    args.maxTime = values.number(args.maxTime) * 1000
  end
  return spec
end

function Reader:entry(tree, node, id, children)
  local name, title, args = node.name, node.title, nil
  title = title and type(title) == "string" and title ~= "" and title ~= name and title or nil
  if self.trees[name] then
    local spec = { where = tree.place, file_id = id, children = children }
    spec.tree, spec.name = self:use(self.trees[name]).tree, self.trees[name].title
    if children then
      self.load.problems:add(description.where(spec), "a node that runs a tree takes no children")
    end
    return spec
  end
  -- Old exports keep some properties as `parameters`.
  args = node.parameters and merge(args, node.parameters, tree) or nil
  args = node.properties and merge(args, node.properties, tree) or args
  local where, builtin = tree.place, TYPES[name]
  if builtin then
    local spec = { type = builtin, args = args, where = where, file_id = id, children = children }
    -- The stock titles, such as "Repeat <maxLoop>x", are patterns for the editor.
    spec.name = title and not title:find("<%w+>") and title or nil
    return self.load.options.dialect and self:in_dialect(spec, name) or spec
  end
  local spec = { leaf = name, where = where, file_id = id, args = args }
  if title or children then
    spec.title, spec.children = title, children
  end
  if not children and (node.category or self.categories[name]) == "condition" then
    spec.type = "Condition"
  end
  return spec
end

local function place_of(tree, id)
  return ("%s: node %s"):format(tree.place, values.show(id))
end

function Reader:children(tree, node, id, depth)
  local problems, ids = self.load.problems, node.children
  if values.unread(ids) > limits.NODES then
    problems:fatal(tree.place, "%s", limits.TOO_LARGE)
  end
  ids = list_of(ids)
  if ids == NONE and given(node.children) ~= nil then
    local message = "children must be a list of ids, got %s"
    problems:add(place_of(tree, id), message, values.show(node.children))
  end
  ids = ids[1] and ids or { node.child ~= "" and given(node.child) or nil }
  local children = {}
  tree.entries[id] = false
  for index = 1, #ids do
    children[index] = self:node(tree, ids[index], depth + 1)
  end
  return children[1] and children
end

function Reader:node(tree, id, depth)
  local node = tree.nodes[id]
  if not node and type(id) == "number" then
    id = values.numeral(id)
    node = tree.nodes[id]
  end
  local known = tree.entries[id]
  self.count = self.count + 1
  if known then
    return known
  elseif known == false then
    self.load.problems:fatal(place_of(tree, id), "it is its own descendant, which makes a cycle")
  elseif depth > limits.DEPTH or self.count > limits.NODES then
    self.load.problems:fatal(
      tree.place,
      "%s",
      depth > limits.DEPTH and limits.TOO_DEEP or limits.TOO_LARGE
    )
  elseif type(node) ~= "table" or type(node.name) ~= "string" then
    self.load.problems:add(
      place_of(tree, id),
      node and "it has no name" or "there is no node with this id"
    )
    return { type = "Succeed" }
  end
  local is_parent = node.children ~= nil or node.child ~= nil
  local spec = self:entry(tree, node, id, is_parent and self:children(tree, node, id, depth) or nil)
  if is_parent or spec.args then
    tree.entries[id] = spec
  end
  return spec
end

---@param load tickwood.Load
---@param file tickwood.Source
---@return any root
---@return string place
return function(load, file)
  local reader = setmetatable(
    { load = load, file = file, trees = {}, categories = {}, pending = {}, count = 0 },
    Reader
  )
  local project = values.is_object(file.data.data) and file.data.data or file.data
  load.builtins = nodes
  reader:add_categories(project)
  for _, data in ipairs(values.is_list(project.trees) and project.trees or { project }) do
    reader:add_tree(values.object(data))
  end
  local root = reader:use(reader:main_tree(project))
  for _, tree in ipairs(reader.pending) do
    local id, entry = given(tree.data.root), { type = "Succeed" }
    if id == nil or id == "" then
      load.problems:add(tree.place, "this is an empty tree: no node is joined to its root")
    else
      entry = reader:node(tree, id, 1)
    end
    load.trees[tree.id] = { root = entry, place = tree.place }
  end
  return root, file.name
end
