"""What all Azure Resource Manager (ARM) types share. Internal."""
