-- bt.Lint: finds what is allowed, but is most likely a mistake.
local arguments = require("tickwood.base.arguments")
local blame = require("tickwood.base.blame")
local core = require("tickwood.core")
local description = require("tickwood.tree.description")
local printable = require("tickwood.base.printable")
local programs = require("tickwood.tree.programs")
local suggest = require("tickwood.base.suggest")
blame.exempt()

local lint = {}

---@class tickwood.LintOptions
---@field keys? table The keys that the game writes: a list, a table by key, or a Blackboard.

---@class tickwood.Warning
---@field rule "misspelt_key"|"unreachable_child"|"unreachable_state"|"unused_priority"|"unused_weight"|"ignored_setting"
---@field path string
---@field where? string The file and line that built the node.
---@field message string

---A compiled tree. A node that stands in several places has a number for each.
---@class tickwood.Linted
---@field nodes tickwood.Node[]
---@field parents integer[] 0 for the root
---@field children integer[][]
---@field given table<string, boolean> the keys that the game writes
---@field warn fun(number: integer, rule: string, format: string, ...: any)

---What the loader said of an imported node.
---@param tree tickwood.Linted
local function ignored_settings(tree)
  for number, node in ipairs(tree.nodes) do
    for _, message in ipairs(node.warnings or {}) do
      tree.warn(number, "ignored_setting", "%s", message)
    end
  end
end

local RULES = {
  ignored_settings,
  require("tickwood.inspect.lint.keys"),
  require("tickwood.inspect.lint.reach"),
  require("tickwood.inspect.lint.ranks"),
}

local function given_keys(keys)
  local given = {}
  while core.type(keys) == "blackboard" do
    for _, key in ipairs(keys:Keys()) do
      given[key] = true
    end
    keys = keys:Parent()
  end
  for key, value in pairs(keys and arguments.check("Lint", "keys", "table", keys) or {}) do
    given[arguments.check("Lint", "each key", "text", type(key) == "number" and value or key)] =
      true
  end
  return given
end

---The warnings of each node, by its number: a path may stand for several nodes.
-- The program's nodes, and after them those of each tree that a Subtree lists, once, as its child.
-- Also returns what gives a node's path.
local function expand(root_program)
  local nodes, parents, homes = {}, {}, {}
  local pending, seen = { { program = root_program, parent = 0 } }, { [root_program] = true }
  for _, home in ipairs(pending) do
    local own_nodes, own_parents = core.outline(home.program)
    home.offset = #nodes
    for index, node in ipairs(own_nodes) do
      local number, parent = home.offset + index, own_parents[index]
      nodes[number], homes[number] = node, home
      parents[number] = parent > 0 and home.offset + parent or home.parent
      for _, name in ipairs(suggest.names(node.trees or {})) do
        local program = description.is_node(node.trees[name]) and programs.of(node.trees[name])
        if program and not seen[program] then
          pending[#pending + 1], seen[program] = { program = program, parent = number }, true
        end
      end
    end
  end
  local function path_of(number)
    local home = homes[number]
    local path = core.path(home.program, number - home.offset)
    return home.parent > 0 and path_of(home.parent) .. "/" .. path or path
  end
  return nodes, parents, path_of
end

---@param root tickwood.Node
---@param options? tickwood.LintOptions
---@return table<integer, tickwood.Warning[]>
---@return integer count of the nodes
function lint.by_number(root, options)
  local program = programs.of(arguments.check("Lint", "the tree", "node", root))
  local given = given_keys(arguments.options("Lint", options, { keys = "any" }).keys)
  local nodes, parents, path_of = expand(program)
  local children, found, said = { [0] = {} }, {}, {}
  for number, parent in ipairs(parents) do
    children[number] = {}
    table.insert(children[parent], number)
  end

  local function warn(number, rule, format, ...)
    local node, message = nodes[number], printable.line(format:format(...))
    said[node] = said[node] or {}
    if not said[node][message] then
      said[node][message] = true
      local path = printable.line(path_of(number))
      local warning =
        { rule = rule, path = path, where = description.where(node), message = message }
      found[number] = found[number] or {}
      table.insert(found[number], warning)
    end
  end
  for _, rule in ipairs(RULES) do
    rule({ nodes = nodes, parents = parents, children = children, given = given, warn = warn })
  end
  return found, #nodes
end

---@param root tickwood.Node
---@param options? tickwood.LintOptions
---@return tickwood.Warning[]
function lint.Lint(root, options, ...)
  arguments.no_more("Lint", "bt.Lint(node, [options])", ...)
  local found, count = lint.by_number(root, options)
  local warnings = {}
  for number = 1, count do
    for _, warning in ipairs(found[number] or {}) do
      warnings[#warnings + 1] = warning
    end
  end
  return warnings
end

return lint
