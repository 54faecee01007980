-- Reads the outside of a file in Tickwood's own format: its version, includes and named trees.
local fields = require("tickwood.files.fields")
local source = require("tickwood.files.source")
local suggest = require("tickwood.base.suggest")
local values = require("tickwood.files.values")

local DOCUMENT = values.set("tickwood $schema comment include trees root")
local TREE = values.set("comment params root")

local function add_tree(load, file, name, entry)
  local place = ('%s: tree "%s"'):format(file.name, name)
  local tree = { root = entry, place = place }
  if values.is_object(entry) and entry.root ~= nil then
    fields.check_known(load, place, entry, TREE)
    tree.root, tree.params = entry.root, entry.params
    if entry.params ~= nil and not values.is_object(entry.params) then
      load.problems:add(place, 'params must give each name its default, as in {"pause": 2}')
      tree.params = nil
    end
  end
  if load.trees[name] then
    load.problems:add(place, "it is also defined at %s; rename one", load.trees[name].place)
  end
  load.trees[name] = load.trees[name] or tree
end

---@param load tickwood.Load
---@param file tickwood.Source
local function gather(load, file)
  local data = file.data
  if file.syntax ~= "json" or data.tickwood == nil then
    load.problems:fatal(file.name, 'a file in Tickwood\'s format must begin {"tickwood": 1,')
  elseif data.tickwood ~= fields.VERSION then
    local message =
      'this release reads version 1 of the format, and the file says %s; write "tickwood": 1'
    load.problems:fatal(file.name, message, values.show(data.tickwood))
  end
  fields.check_known(load, file.name, data, DOCUMENT)

  local includes = data.include or {}
  for _, path in ipairs(values.is_list(includes) and includes or { includes }) do
    if type(path) ~= "string" then
      load.problems:add(file.name, "include must list paths, got %s", values.show(path))
    else
      source.include(load, file.name, path, { file.directory }, function(included, is_new)
        return is_new and gather(load, included)
      end)
    end
  end

  if data.trees ~= nil and not values.is_object(data.trees) then
    load.problems:add(file.name, 'trees must be an object, as in {"patrol": {...}}')
  end
  local trees = values.object(data.trees)
  for _, name in ipairs(values.keys(trees)) do
    add_tree(load, file, name, trees[name])
  end
end

---@param load tickwood.Load
---@param file tickwood.Source
---@return any root
---@return string place
---@return boolean? stands_alone whether the root uses no other tree
return function(load, file)
  gather(load, file)
  local wanted, own = load.options.tree, values.keys(values.object(file.data.trees))
  if not wanted and values.given(file.data.root) ~= nil then
    return file.data.root, file.name, next(load.trees) == nil
  end
  wanted = wanted or #own == 1 and own[1] or nil
  if not load.trees[wanted] then
    local names = table.concat(values.keys(load.trees), ", ")
    if wanted then
      local hint = suggest.hint(wanted, load.trees)
      load.problems:fatal(file.name, 'there is no tree "%s" (it has: %s)%s', wanted, names, hint)
    elseif names == "" then
      load.problems:fatal(file.name, "this is an empty tree: it has no root")
    end
    load.problems:fatal(file.name, "it has no root; pick one of its trees (%s) with `tree`", names)
  end
  return { tree = wanted }, file.name
end
