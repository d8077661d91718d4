"""The values that commands take and give: stacks, options, results and selection."""
