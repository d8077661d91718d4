"""What all Azure Resource Manager (ARM) resources in a resource group share. Internal."""
